miniapp_add_tests(balance RANKS 1 3 SOURCES balance_test.cpp)
