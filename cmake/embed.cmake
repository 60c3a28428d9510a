# Writes OUTPUT, a C file that holds each of FILES (below the current folder) as a string.
set(table "#include \"gpu/embedded.h\"\n\nconst pl_embedded_file pl_embedded_files[] = {\n")
foreach(name IN LISTS FILES)
  file(READ ${name} text)
  string(REGEX REPLACE "([\\\"?])" "\\\\\\1" text "${text}")
  string(REPLACE "\n" "\\n\"\n     \"" text "${text}")
  string(APPEND table "    {\"${name}\",\n     \"${text}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${table}    {NULL, NULL}};\n")
