photofinish_add_module(report SOURCES csv.cpp html.cpp markdown_parts.cpp result_file.cpp saved_comparison.cpp
  calibration.cpp comment.cpp explanation.cpp json.cpp markdown.cpp phrases.cpp terminal.cpp
  USES compare)

# The scripts become one module, in this order, and share its top-level names.
set(page_scripts lists.js dom.js units.js model.js scales.js marks.js chart.js summary.js filters.js
  changes.js table.js distributions.js detail.js sweep.js heat_map.js explorer.js explanation.js main.js)
set(page_styles theme.css layout.css charts.css)
set(page_files embed.cmake page.html ${page_styles} ${page_scripts})
list(TRANSFORM page_files PREPEND html/)
set(page_literal ${CMAKE_CURRENT_BINARY_DIR}/html_page.inc)
add_custom_command(OUTPUT ${page_literal}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${page_literal} "-DSTYLES=${page_styles}"
    "-DSCRIPTS=${page_scripts}" -P embed.cmake
  DEPENDS ${page_files}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/html
  COMMENT "Embedding the HTML report's page"
  VERBATIM)
target_sources(photofinish_report PRIVATE ${page_literal})
target_include_directories(photofinish_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
