#!/usr/bin/env bash
# Starts a program with the absolute paths of its tools, which only exist once runfiles are laid out.
set -eu
runfiles=$0.runfiles
[[ -d $runfiles ]] || runfiles=${RUNFILES_DIR:?cannot find the runfiles of $0}
[[ $runfiles == /* ]] || runfiles=$PWD/$runfiles
{exports}
cd {folder}
exec {command} "$@"
