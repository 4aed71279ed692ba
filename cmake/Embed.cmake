# embed_texts(OUTPUT FILE...) writes the files as a comma-separated list of C++ string literals.
# It runs while configuring, so that the linter finds the result without a build.
function(embed_texts output)
  set(literals "")
  foreach(path IN LISTS ARGN)
    file(READ "${path}" text)
    string(APPEND literals "R\"embedded(${text})embedded\",\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  file(WRITE "${output}.new" "${literals}")
  file(COPY_FILE "${output}.new" "${output}" ONLY_IF_DIFFERENT)
endfunction()
