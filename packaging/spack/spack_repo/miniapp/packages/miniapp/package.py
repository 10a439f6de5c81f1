"""The Spack recipe, which builds the checkout that it lies in."""

from pathlib import Path

from spack.package import conflicts, depends_on, license, variant, version
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage


class Miniapp(CMakePackage, CudaPackage, ROCmPackage):
    """An MPI and Kokkos framework with mini-apps for heat conduction, tsunamis and radiance."""

    git = Path(__file__).resolve().parents[6].as_uri()

    license("BSD-3-Clause")
    version("main", branch="main")

    variant("netcdf", default=True, description="Read netCDF files")
    variant("gdal", default=False, description="Read GeoTIFF and GDAL's other formats")
    variant("nccl", default=True, description="On GPUs, offer NCCL or RCCL as a transport")
    variant("tools", default=True, description="Install what the Python tools need")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("pkgconfig", type="build")
    depends_on("mpi@3:")
    depends_on("hdf5@1.10.7: +hl")
    depends_on("zlib-api")
    depends_on("kokkos@4.1: cxxstd=20")
    depends_on("yaml-cpp")
    depends_on("cli11@2:")
    depends_on("fmt@9:")
    depends_on("nlohmann-json@3:")
    depends_on("netcdf-c@4.6.2:", when="+netcdf")
    depends_on("gdal@3.1:", when="+gdal")
    depends_on("python@3.10:", when="+tools", type="run")
    depends_on("py-h5py", when="+tools", type="run")
    depends_on("py-matplotlib", when="+tools", type="run")

    depends_on("kokkos ~cuda", when="~cuda")
    depends_on("kokkos ~rocm", when="~rocm")
    for arch in CudaPackage.cuda_arch_values:
        depends_on(f"kokkos +cuda +wrapper cuda_arch={arch}", when=f"+cuda cuda_arch={arch}")
        depends_on(f"nccl +cuda cuda_arch={arch}", when=f"+nccl +cuda cuda_arch={arch}")
    for target in ROCmPackage.amdgpu_targets:
        depends_on(f"kokkos +rocm amdgpu_target={target}", when=f"+rocm amdgpu_target={target}")
    depends_on("rccl", when="+nccl +rocm")

    conflicts("^hdf5@=1.12.0", msg="HDF5 1.12.0 cannot open files without locks")
    conflicts("+cuda", when="+rocm")
    conflicts("+cuda", when="cuda_arch=none", msg="Give cuda_arch, such as cuda_arch=90")

    def cmake_args(self) -> list[str]:
        arguments = [
            self.define("MINIAPP_TESTS", False),
            # Spack's compiler wrapper names the target's processor itself.
            self.define("MINIAPP_MARCH", ""),
            self.define_from_variant("MINIAPP_NETCDF", "netcdf"),
            self.define_from_variant("MINIAPP_GDAL", "gdal"),
            self.define_from_variant("MINIAPP_NCCL", "nccl"),
        ]
        if self.spec.satisfies("+rocm"):
            arguments.append(self.define("CMAKE_CXX_COMPILER", self.spec["hip"].hipcc))
        return arguments
