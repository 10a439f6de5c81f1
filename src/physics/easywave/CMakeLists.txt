miniapp_add_plugin(easywave
  SOURCES easywave.cpp inputs.cpp keys.cpp plan.cpp tsunami.cpp variables.cpp
          balance/balancing.cpp balance/groundwork.cpp
          coast/boundary.cpp coast/case/keys.cpp coast/case/plan.cpp coast/case/setup.cpp
          coast/clock.cpp coast/earthquake.cpp coast/model.cpp
          gauges/poi_fields.cpp gauges/poi_file.cpp gauges/pois.cpp gauges/records.cpp
          gauges/weak_waves.cpp
          legacy/boundary_schedule.cpp legacy/flags.cpp legacy/hump.cpp legacy/keys.cpp
          legacy/original_files.cpp legacy/poi_reports.cpp legacy/whole_degrees.cpp
          nests/beds.cpp nests/keys.cpp nests/layout.cpp nests/pace.cpp nests/plan.cpp
          nests/setups.cpp
          ocean/coefficients.cpp ocean/energy_guard.cpp ocean/time_step.cpp
          relief/bathymetry.cpp relief/load_balance.cpp relief/relief.cpp
          scenarios/catalogue.cpp scenarios/envelope.cpp scenarios/keys.cpp
          scenarios/point_table.cpp scenarios/rates.cpp scenarios/scenarios.cpp
          source/fault.cpp source/fault_file.cpp source/rupture.cpp source/source.cpp
          source/keys.cpp source/source_file.cpp source/source_lattice.cpp source/uplift_file.cpp
          source/formats/fault_table.cpp source/formats/fsp.cpp source/formats/param.cpp
          source/formats/subfault.cpp source/formats/unit_sources.cpp
  KERNELS coast/gauges.cpp coast/grid.cpp coast/maps.cpp coast/scheme/cfl.cpp coast/scheme/state.cpp
          coast/scheme/stepper.cpp coast/simulation.cpp
          nests/drive.cpp nests/lookout.cpp nests/nests.cpp nests/ocean_nests.cpp
          nests/window.cpp nests/two_way/feedback.cpp nests/two_way/growth_guard.cpp
          legacy/disturbed_region.cpp ocean/active_blocks.cpp ocean/ocean.cpp source/uplift.cpp)
