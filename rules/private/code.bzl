"""Describes a program's link to the builder, as Bazel would do it."""

load(":bitcode.bzl", "unit")

def is_shared_library(file):
    return file.extension == "so" or ".so." in file.basename

def _prebuilt(info):
    """The libraries that were not made of sources which we compile ourselves."""
    compiled = {label: None for label in info.compiled.to_list()}
    units = []
    for linker_input in info.linker_inputs.to_list():
        for library in linker_input.libraries:
            file = library.pic_static_library or library.static_library or library.dynamic_library
            if file and not (linker_input.owner in compiled and (library.objects or library.pic_objects)):
                units.append(unit(machine = file, archived = not library.alwayslink))
    return units

def linked_code(info, fuzzing = False, archives = True, shared = True, libraries = [], link_flags = [], link_inputs = []):
    """Gathers all that a program links.

    Args:
      info: its BitcodeInfo, from merge_bitcode.
      fuzzing: take the code that is compiled in fuzzing mode.
      archives: take only those sources of a library that the program needs, as a linker does.
      shared: take shared libraries too.
      libraries: more prebuilt libraries.
      link_flags: the target's own.
      link_inputs: the files that those name.

    Returns:
      A struct with the builder's `request` of type Code, its `units`, `is_cxx`, the `bitcode` and its `sources`,
      the files that a native link reads for some `builds`, and those that a native run `loads`.
    """
    units = (info.fuzzing_units if fuzzing else info.units).to_list()
    units += [unit(machine = file, archived = file.extension != "lo") for file in libraries] + _prebuilt(info)
    units = [it for it in units if shared or not it.machine or not is_shared_library(it.machine)]
    linker_inputs = info.linker_inputs.to_list()
    named = link_inputs + [file for it in linker_inputs for file in it.additional_inputs]
    machine = [it.machine for it in units if it.machine] + named

    def builds(*names):
        return machine + [dict(it.objects).get(name, it.bitcode) for it in units if it.bitcode for name in names]

    return struct(
        request = {
            "LinkFlags": link_flags + [flag for it in linker_inputs for flag in it.user_link_flags],
            "Units": [{
                "Archived": it.archived and bool(archives or it.machine),
                "Bitcode": it.bitcode.path if it.bitcode else "",
                "Machine": it.machine.path if it.machine else "",
                "Objects": {name: file.path for name, file in it.objects},
            } for it in units],
        },
        units = units,
        is_cxx = any([it.source.is_cxx for it in units if it.source]),
        bitcode = [it.bitcode for it in units if it.bitcode],
        sources = info.sources,
        builds = builds,
        loads = [file for file in machine if is_shared_library(file)],
    )
