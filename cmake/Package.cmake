set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The miniapp developers")
set(CPACK_PACKAGE_DESCRIPTION "Heat conduction, tsunamis, Jacobi relaxation and infrared radiance \
on any number of ranks, with a kit for further plug-ins.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "openmpi-bin, python3, python3-h5py, python3-matplotlib, python3-numpy, python3-yaml")
# What building a plug-in takes.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS
  "cmake, g++, make, libcli11-dev, libfmt-dev, libhdf5-openmpi-dev, libopenmpi-dev, \
libtrilinos-kokkos-dev, libyaml-cpp-dev, nlohmann-json3-dev, zlib1g-dev")
# GDAL is loaded at run time, so dpkg-shlibdeps does not see it.
get_property(gdal GLOBAL PROPERTY MINIAPP_GDAL_PACKAGE)
if(gdal)
  string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", ${gdal}")
endif()
include(CPack)
