# Shared by ./run and the test scripts: find what is missing, install it, and build.
# Nothing here reads standard input or writes to standard output; those belong to the program.
# shellcheck shell=sh

has() {
    command -v "$1" >/dev/null 2>&1
}

# Whether a driver's or layer's manifest matches the pattern, in the places where the loader looks.
has_manifest() (
    folders=${XDG_CONFIG_HOME:-${HOME:-}/.config}:${XDG_CONFIG_DIRS:-/etc/xdg}
    folders=$folders:${XDG_DATA_HOME:-${HOME:-}/.local/share}:${XDG_DATA_DIRS:-}
    folders=$folders:/etc:/usr/share:/usr/local/etc:/usr/local/share
    folders=$folders:/opt/homebrew/etc:/opt/homebrew/share:${VULKAN_SDK:-/usr}/share
    IFS=:
    for folder in $folders; do
        # shellcheck disable=SC2086 # the pattern is meant to expand
        for file in "$folder"/vulkan/$1; do
            [ -e "$file" ] && exit 0
        done
    done
    exit 1
)

has_driver() {
    [ -n "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}${VK_ADD_DRIVER_FILES:-}" ] ||
        has_manifest 'icd.d/*.json'
}

# Whether the C compiler's preprocessor takes this text. CC is one path, which may have spaces, or
# several words, such as "ccache gcc".
preprocesses() {
    if has "${CC:-cc}"; then
        echo "$1" | "${CC:-cc}" -E -
    else
        echo "$1" | ${CC:-cc} -E -
    fi >/dev/null 2>&1
}

# Packages go by their Debian names, but count as present wherever their contents came from.
is_present() {
    case $1 in
    gcc) preprocesses '' ;;
    libc6-dev) preprocesses '#include <stdio.h>' ;;
    libvulkan-dev)
        [ -n "${VULKAN_SDK:-}" ] || [ -e /opt/homebrew/include/vulkan/vulkan.h ] ||
            preprocesses '#include <vulkan/vulkan.h>'
        ;;
    glslang-tools) has glslang || has glslangValidator || [ -n "${VULKAN_SDK:-}" ] ;;
    mesa-vulkan-drivers) has_manifest 'icd.d/lvp_icd*.json' ;;
    vulkan-validationlayers) has_manifest 'explicit_layer.d/VkLayer_khronos_validation.json' ;;
    ninja-build) has ninja ;;
    spirv-tools) has spirv-as ;;
    *) has "$1" || dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q 'ok installed' ;;
    esac
}

can_install() {
    has apt-get && { [ "$(id -u)" = 0 ] || has sudo; }
}

need() {
    missing=
    for package in "$@"; do
        is_present "$package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    if ! can_install; then
        echo "Please install these (Debian's names; docs/troubleshooting.md has others):$missing" >&2
        exit 1
    fi
    echo "Installing with apt-get:$missing" >&2
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    # One unreachable package source fails the update, yet the install may well work.
    $as_root apt-get -qq update </dev/null >&2 || true
    # shellcheck disable=SC2086 # a list of words
    quietly $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $missing
}

need_build_tools() {
    need gcc libc6-dev make cmake libvulkan-dev glslang-tools "$@"
}

need_test_tools() {
    need_build_tools mesa-vulkan-drivers vulkan-validationlayers python3 g++ ninja-build git glslc \
        spirv-tools meson pkgconf
}

# Runs a command, and shows what it printed only if it fails. That is left in $log.
quietly() {
    log=$("$@" 2>&1 </dev/null) || {
        printf '%s\n' "$log" >&2
        exit 1
    }
}

# within SECONDS WHAT COMMAND...: ends a command that takes longer, and says what it was doing.
within() (
    seconds=$1 what=$2
    shift 2
    timeout -k 10 "$seconds" "$@" && exit
    status=$?
    case $status in 124 | 137) echo "Gave up after $seconds seconds: $what" >&2 ;; esac
    exit $status
)

cores() {
    getconf _NPROCESSORS_ONLN
}

# locked BUILD COMMAND...: runs the command while nobody else builds in that folder, as the two
# halves of `./run 2 | xargs ./run` would. The system drops such a lock when its holder dies.
locked() (
    mkdir -p "$1"
    exec 9>>"$1/.lock"
    shift
    # A file system that cannot lock still allows one build at a time.
    if has flock; then
        flock 9 || true
    elif has perl; then # macOS
        perl -e 'flock STDOUT, 2' >&9
    fi
    # A server that the build starts, such as a compiler cache, must not inherit the lock.
    ("$@") 9>&-
    exit # or the shell could hand this process over to the line above, and lose the lock
)

# cached BUILD NAME: a variable from the folder's CMake cache, if it has one.
cached() {
    [ ! -e "$1/CMakeCache.txt" ] || sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt"
}

same_folder() {
    [ -d "$1" ] && [ "$(readlink -f "$1")" = "$(readlink -f "$2")" ]
}

# configure SOURCE BUILD [CMake options]
configure() {
    source_folder=$1 build_folder=$2
    shift 2
    # CMake records absolute paths, and refuses a cache that was moved or copied with the checkout.
    if ! same_folder "$(cached "$build_folder" CMAKE_HOME_DIRECTORY)" "$source_folder" ||
        ! same_folder "$(cached "$build_folder" CMAKE_CACHEFILE_DIR)" "$build_folder"; then
        rm -rf "$build_folder/CMakeCache.txt" "$build_folder/CMakeFiles"
    fi
    # Nor does it look again for what it once found, though a newer Vulkan SDK is in a new folder.
    for name in Vulkan_INCLUDE_DIR Vulkan_LIBRARY VKSQUARE_GLSLANG; do
        found=$(cached "$build_folder" $name)
        case $found in
        /*) [ -e "$found" ] || set -- -U 'Vulkan_*' -U VKSQUARE_GLSLANG "$@" ;;
        esac
    done
    quietly cmake -S "$source_folder" -B "$build_folder" "$@"
}

# configuration BUILD: the one to build where the generator has several, or else nothing.
configuration() {
    case $(cached "$1" CMAKE_GENERATOR) in
    *Multi-Config | Xcode | "Visual Studio"*)
        types=$(cached "$1" CMAKE_CONFIGURATION_TYPES)
        case ";$types;" in
        *";Debug;"*) echo Debug ;; # which validates
        *) echo "${types%%;*}" ;;
        esac
        ;;
    esac
}

# configure_and_build SOURCE BUILD TARGETS [CMake options]
configure_and_build() {
    from=$1 into=$2 targets=$3
    shift 3
    configure "$from" "$into" "$@"
    # shellcheck disable=SC2086 # a list of words
    quietly cmake --build "$into" --parallel "$(cores)" ${targets:+--target $targets}
}

# build_tests SOURCE BUILD [CMake options]: the demo, the benchmark and everything the tests run.
build_tests() {
    from=$1 into=$2
    shift 2
    locked "$into" configure_and_build "$from" "$into" "" "$@" -DVKSQUARE_BUILD_TESTS=ON
}

# ensure_test_build SOURCE BUILD [TARGETS]: builds those, or all the tests, unless VKSQUARE_BUILD
# names a build that is ready.
ensure_test_build() {
    [ -z "${VKSQUARE_BUILD:-}" ] || return 0
    need_test_tools
    [ -e "$2/stream-cases" ] || echo "Building the test programs in $2" >&2
    locked "$2" configure_and_build "$1" "$2" "${3:-}" -DVKSQUARE_BUILD_TESTS=ON
    export VKSQUARE_BUILD="$2"
}

# run_tests BUILD [CTest options]
run_tests() {
    (cd "$1" && shift && ctest --output-on-failure --no-tests=error --parallel "$(cores)" "$@")
}
