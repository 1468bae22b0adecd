# Joins the report's page, style and scripts into one file, which lacks only the data.
#   cmake -DROOT=folder -DOUTPUT=report.html -P join_page.cmake
set(folder ${ROOT}/web/report)
file(READ ${folder}/page.html page)
file(READ ${folder}/page.css STYLE)
file(READ ${ROOT}/third_party/dagre/LICENSE DAGRE_LICENSE)
file(READ ${ROOT}/third_party/dagre/dagre.min.js DAGRE)
string(REGEX REPLACE "//# sourceMappingURL=[^\n]*" "" DAGRE "${DAGRE}")

# The modules become one, so their imports go. Only main.js does anything on loading, and is last.
file(GLOB modules ${folder}/*.js)
list(REMOVE_ITEM modules ${folder}/main.js)
foreach(module ${modules} ${folder}/main.js)
    file(READ ${module} text)
    string(REGEX REPLACE "\nimport {[^}]*} from \"[^\"]*\";" "" text "${text}")
    string(APPEND SCRIPT "${text}\n")
endforeach()

string(CONFIGURE "${page}" page @ONLY)
file(WRITE ${OUTPUT} "${page}")
