# Writes OUTPUT with VERSION and a hash of the files that the file LIST names.
file(STRINGS ${LIST} files)
foreach(file IN LISTS files)
  file(SHA256 ${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 16 hash)
file(WRITE ${OUTPUT} "#include \"validation/suite/version.h\"
const std::string_view ulpgate::version = \"${VERSION}\";
const std::string_view ulpgate::source_hash = \"${hash}\";
")
