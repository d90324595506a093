# Assembles the page, styles and scripts into one C++ string literal, in the file OUTPUT.
# Run with `cmake -P`, in this folder; STYLES and SCRIPTS list the files in order.
foreach(kind STYLES SCRIPTS)
  set(${kind}_TEXT "")
  foreach(name IN LISTS ${kind})
    file(READ ${name} text)
    string(APPEND ${kind}_TEXT "${text}\n")
  endforeach()
endforeach()

file(READ page.html page)
string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${OUTPUT} "R\"page(${page})page\"\n")
