miniapp_add_fuzzer(case case_fuzzer.cpp)
