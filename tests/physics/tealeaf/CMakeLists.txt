miniapp_add_tests(tealeaf SOURCES numerics_test.cpp PLUGINS tealeaf RANKS 1)

set(plugin ${PROJECT_SOURCE_DIR}/src/physics/tealeaf)
miniapp_add_fuzzer(deck deck_fuzzer.cpp
  ${plugin}/deck.cpp ${plugin}/deck_words.cpp ${plugin}/settings.cpp)
