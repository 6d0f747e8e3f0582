# Finds what kbcc needs, and names what to install. The installed package reads this file too.

# Leaves a sentence in kbcc_missing unless the package, or one before it, is found.
macro(kbcc_find package debian conda)
  if(NOT kbcc_missing)
    find_package(${package} QUIET)
    if(NOT ${package}_FOUND)
      set(kbcc_missing
        "kbcc needs ${package}: install ${debian} (Debian, Ubuntu) or ${conda} (conda-forge).")
    endif()
  endif()
endmacro()

macro(kbcc_require package debian conda)
  kbcc_find(${package} ${debian} ${conda})
  if(kbcc_missing)
    message(FATAL_ERROR "${kbcc_missing}")
  endif()
endmacro()

# `hint` says how to ask for prediction alone.
macro(kbcc_find_dependencies trains hint)
  set(kbcc_missing "")
  kbcc_find(xtensor libxtensor-dev xtensor)
  if(${trains} AND NOT kbcc_missing)
    kbcc_find(LAPACK libopenblas-dev openblas)  # first, or xtensor-blas stops with its own message
    kbcc_find(xtensor-blas libxtensor-blas-dev xtensor-blas)
    kbcc_find(Threads libc6-dev cxx-compiler)
    if(kbcc_missing)
      string(APPEND kbcc_missing " A program that only predicts does without it: ${hint}.")
    endif()
  endif()
endmacro()
