set(lessons ${PROJECT_SOURCE_DIR}/examples/lessons)
miniapp_add_program(lessons
  KERNELS ${lessons}/diffusion.cpp
          ${lessons}/1_loops.cpp ${lessons}/2_sweep.cpp ${lessons}/3_acoustic.cpp
          ${lessons}/4_poisson.cpp)

miniapp_add_conformance_test(lesson_1.conformance lessons ${lessons}/diffusion.yaml)
miniapp_add_conformance_test(lesson_2.conformance lessons ${lessons}/diffusion.yaml
  --set physics=diffusion_sweep)
miniapp_add_conformance_test(lesson_3.conformance lessons ${lessons}/acoustic.yaml
  --set mesh.nodes=[61,41] --set time.step=0.003 --set time.steps=101)
