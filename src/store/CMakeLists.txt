photofinish_add_module(store SOURCES alerts.cpp data_views.cpp history.cpp history_file.cpp
  phrases.cpp text_views.cpp timeline.cpp trend.cpp
  USES repo saved)
target_include_directories(photofinish_store SYSTEM PRIVATE ${PHOTOFINISH_SQLITE_INCLUDE_DIR})
target_link_libraries(photofinish_store PRIVATE ${PHOTOFINISH_SQLITE_LIBRARY} ${CMAKE_DL_LIBS})

# The page shares the report's styles and its helpers for nodes, units and scales.
set(shared ${PROJECT_SOURCE_DIR}/src/report/html)
set(own ${CMAKE_CURRENT_SOURCE_DIR}/html)
set(scripts ${shared}/lists.js ${shared}/dom.js ${shared}/units.js ${shared}/scales.js
  ${own}/trend_chart.js ${own}/main.js)
set(styles ${shared}/theme.css ${shared}/layout.css ${shared}/charts.css)
set(page_literal ${CMAKE_CURRENT_BINARY_DIR}/history_page.inc)
add_custom_command(OUTPUT ${page_literal}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${page_literal} "-DSTYLES=${styles}" "-DSCRIPTS=${scripts}"
    -P ${shared}/embed.cmake
  DEPENDS ${shared}/embed.cmake ${own}/page.html ${styles} ${scripts}
  WORKING_DIRECTORY ${own}
  COMMENT "Embedding the history's page"
  VERBATIM)
target_sources(photofinish_store PRIVATE ${page_literal})
target_include_directories(photofinish_store PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
