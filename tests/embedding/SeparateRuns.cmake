# Two cases that are stepped side by side must give the bits of two separate runs.

file(REMOVE_RECURSE ${FOLDER})
file(MAKE_DIRECTORY ${FOLDER})

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${FOLDER} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

run(${LAUNCHER} ${EXAMPLE} ${CASES}/square.yaml ${CASES}/wide.yaml)
run(${LAUNCHER} ${MINIAPP} ${CASES}/square.yaml)
run(${LAUNCHER} ${MINIAPP} ${CASES}/wide.yaml)
run(${COMPARE} out/first/result.h5 out/square/result.h5)
run(${COMPARE} out/second/result.h5 out/wide/result.h5)
