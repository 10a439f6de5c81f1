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

function(compare name success failure)
  execute_process(COMMAND ${COMPARE} ${ARGN} WORKING_DIRECTORY ${FOLDER}
    RESULT_VARIABLE status OUTPUT_VARIABLE findings ERROR_VARIABLE findings)
  if(status EQUAL 0)
    message(STATUS "${name}: ${success}")
  else()
    message(SEND_ERROR "${name}: ${failure}\n${findings}")
  endif()
endfunction()

function(expect_same name ranks)
  run(${name} ${ranks} 0 ${ARGN})
  compare(${name} "the same" "not the same as on one rank" one_rank/result.h5 ${name}/result.h5)
endfunction()

file(REMOVE_RECURSE ${FOLDER})
run(one_rank 1 0)
compare(one_rank "has numbers" "a variable holds no number" --not-all-nan one_rank/result.h5)
expect_same(four_ranks 4 --set parallel.overlap=true)
expect_same(no_overlap 3 --set parallel.overlap=false)
expect_same(loopback 1 --set parallel.loopback=true)
expect_same(poisoned_ghosts 4 --set parallel.poison_ghosts=true)

file(READ ${FOLDER}/one_rank/summary.json summary)
# It takes eight ranks to cut along three axes, and so to send the corners of a 3-D halo.
string(JSON dimensions LENGTH "${summary}" cells)
if(dimensions EQUAL 3)
  set(octants --set parallel.ranks=[2,2,2])
  # A plan with split_rows_only refuses that split.
  execute_process(COMMAND ${LAUNCHER} 1 ${RUN} ${octants} --dry-run --ranks 8
    OUTPUT_QUIET ERROR_VARIABLE refusal)
  if(refusal MATCHES "parallel.ranks must be")
    unset(octants)
  endif()
  expect_same(eight_ranks 8 ${octants} --set parallel.overlap=true
              --set parallel.poison_ghosts=true)
endif()

string(JSON steps GET "${summary}" steps)
if(steps LESS 2)
  message(FATAL_ERROR "resumed: the case must take two steps or more")
endif()
math(EXPR halfway "${steps} / 2")
run(resumed 1 75 --set run.stop_after=${halfway})
file(COPY ${FOLDER}/resumed/ DESTINATION ${FOLDER}/resumed_results)
expect_same(resumed 3 --resume)

# Results may describe the ranks, as a load imbalance does, so this resume keeps their number.
run(resumed_results 1 0 --resume)
compare(resumed_results "the same" "not the same as without a stop"
        one_rank/summary.json resumed_results/summary.json ${JOB_RESULTS})
