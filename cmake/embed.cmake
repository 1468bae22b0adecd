# Writes files into a C table, so that the program needs nothing beside it. See tools/base/shipped.h.
#   cmake -DROOT=folder -DFILES=a;b -DOUTPUT=shipped_files.c -P embed.cmake
set(arrays "")
set(rows "")
set(number 0)
foreach(path ${FILES})
    file(READ "${ROOT}/${path}" hex HEX)
    string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char file_${number}[] = {\n${bytes}0};\n")
    string(APPEND rows "    {\"${path}\", (const char *)file_${number}, sizeof file_${number} - 1},\n")
    math(EXPR number "${number} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"tools/base/shipped.h\"\n${arrays}"
                       "const shipped_file shipped_files[] = {\n${rows}    {NULL, NULL, 0},\n};\n")
