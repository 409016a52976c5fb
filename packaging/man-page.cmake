# Writes novikoff.1 in the current folder, with the --help of each subcommand of PROGRAM.
foreach(command train predict eval explain export separable verify)
  execute_process(COMMAND ${PROGRAM} ${command} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX REPLACE "\n+Example:.*" "" help "${help}")
  # An option's description becomes the body of a tagged paragraph.
  string(REGEX REPLACE "\n +([-A-Z][^ \n]*( [^ \n]+)*)[ \n] +" "\n.TP\n.B \\1\n" help "${help}")
  string(REGEX REPLACE "\n+([A-Z][a-z]+:)" "\n.PP\n\\1" help "${help}")
  string(REPLACE "-" "\\-" help "${help}")
  string(APPEND COMMANDS ".SS ${command}\n${help}\n")
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/novikoff.1.in novikoff.1 @ONLY)
