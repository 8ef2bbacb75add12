# The package runs with the glibc of RHEL 8 and any newer one.
c_stdlib: [sysroot]
c_stdlib_version: ["2.28"]
