# The conformance test: each run below must give the very bits of an unbroken run on one rank.

function(run name ranks expected_status)
  execute_process(
    COMMAND ${LAUNCHER} ${ranks} ${RUN} --output ${FOLDER}/${name}
            --set parallel.reproducible=true ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(NOT status EQUAL expected_status)
    message(FATAL_ERROR "${name}: status ${status} instead of ${expected_status}\n${log}")
  endif()
endfunction()

function(expect_same name ranks)
  run(${name} ${ranks} 0 ${ARGN})
  execute_process(COMMAND ${COMPARE} ${FOLDER}/one_rank/result.h5 ${FOLDER}/${name}/result.h5
    RESULT_VARIABLE status OUTPUT_VARIABLE differences ERROR_VARIABLE differences)
  if(status EQUAL 0)
    message(STATUS "${name}: the same")
  else()
    message(SEND_ERROR "${name}: not the same as on one rank\n${differences}")
  endif()
endfunction()

file(REMOVE_RECURSE ${FOLDER})
run(one_rank 1 0)
expect_same(four_ranks 4 --set parallel.overlap=true)
expect_same(no_overlap 3 --set parallel.overlap=false)
expect_same(loopback 1 --set parallel.loopback=true)
expect_same(poisoned_ghosts 4 --set parallel.poison_ghosts=true)

file(READ ${FOLDER}/one_rank/summary.json summary)
string(JSON steps GET "${summary}" steps)
if(steps LESS 2)
  message(FATAL_ERROR "resumed: the case must take two steps or more")
endif()
math(EXPR halfway "${steps} / 2")
run(resumed 1 75 --set run.stop_after=${halfway})
expect_same(resumed 3 --resume)
