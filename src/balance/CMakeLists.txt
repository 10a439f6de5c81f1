miniapp_add_layer(balance SOURCES cuts.cpp rebalancing.cpp saved_in_memory.cpp workload.cpp)
