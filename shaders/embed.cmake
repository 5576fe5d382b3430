# Compiles a compute shader at build time, and embeds it in a C header with what it needs to run.
# From vksquare 1.4.1.
# SPDX-License-Identifier: MIT-0
#
#   vksquare_add_shader(<target> <source> [NAME <name>] [ENTRY_POINT <function>]
#                       [DEFINES <macro>[=<value>]...] [OPTIONS <glslang option>...])
#
# For saxpy.comp, saxpy.hlsl or a ready saxpy.spv, the target can then include "saxpy.spv.h". That
# defines SAXPY_SHADER, an initialiser for the GpuShader of main.c.
#
# A driver never compares a shader with what the host gives it, so we read the compiled module: its
# bindings, push constants, workgroup, shared memory and capabilities. The build only writes these
# down. It is gpu_open, or kernels.h, that refuses a shader which does not fit.
#
# Libraries such as SPIRV-Reflect read modules too. This file does it itself so that the recipe can
# be "copy two files", with no dependency beyond the CMake and glslang that the build needs anyway.
#
# Included, this file defines the function, which is part 1. The build then runs it as a script:
#
#   2. compile -> 3. split into instructions -> 4. declarations -> 5. uses -> 6. facts -> 7. header
#
# To run it by hand: cmake -DSOURCE=saxpy.comp -DHEADER=saxpy.spv.h -P embed.cmake
# With -DDEPFILE=saxpy.spv.h.d it also lists the shader's includes, for Make or Ninja.

cmake_policy(VERSION 3.17...3.31)

# ==================================================================================================
# 1. The function
# ==================================================================================================

# Sets VKSQUARE_GLSLANG. The program was called glslangValidator until version 12.3.
function(_vksquare_find_glslang)
  set(hints "")
  if(NOT "$ENV{VULKAN_SDK}" STREQUAL "") # or the hint would be /bin, and would beat PATH
    set(hints "$ENV{VULKAN_SDK}/bin")
  endif()
  find_program(VKSQUARE_GLSLANG NAMES glslang glslangValidator NAMES_PER_DIR HINTS ${hints}
               DOC "The glslang shader compiler")
  if(NOT VKSQUARE_GLSLANG)
    message(FATAL_ERROR "glslang was not found. Install glslang-tools (Debian, Ubuntu), glslang "
                        "(Fedora, Arch, Homebrew) or the Vulkan SDK. To use glslc instead, see "
                        "\"Other compilers\" in vksquare's docs/reuse.md.")
  endif()
endfunction()

# The source, and all that it may include at any depth. One file too many only costs a rebuild, so
# this ignores #if, and looks in the folder of every file found so far as well as in those of -I.
function(_vksquare_find_sources result source options)
  list(FILTER options INCLUDE REGEX "^-I.")
  list(TRANSFORM options REPLACE "^-I" "" OUTPUT_VARIABLE folders)
  set(found "${source}")
  set(unread "${source}")
  while(unread AND EXISTS "${source}" AND NOT source MATCHES "\\.spv$")
    list(POP_FRONT unread file)
    get_filename_component(folder "${file}" DIRECTORY)
    list(APPEND folders "${folder}")
    list(REMOVE_DUPLICATES folders)
    file(READ "${file}" text)
    string(REGEX MATCHALL "#[ \t]*include[ \t]*[\"<][^][\">;\n]+" names "${text}")
    list(TRANSFORM names REPLACE "#[ \t]*include[ \t]*." "")
    foreach(name IN LISTS names)
      foreach(folder IN LISTS folders)
        get_filename_component(path "${name}" ABSOLUTE BASE_DIR "${folder}")
        if(EXISTS "${path}" AND NOT IS_DIRECTORY "${path}" AND NOT path IN_LIST found)
          list(APPEND found "${path}")
          list(APPEND unread "${path}")
        endif()
      endforeach()
    endforeach()
  endwhile()
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# The folder after -I is relative to the caller's, as the source is.
function(_vksquare_make_includes_absolute result)
  set(options "")
  foreach(option IN LISTS ARGN)
    if(option MATCHES "^-I([^$].*)")
      get_filename_component(folder "${CMAKE_MATCH_1}" ABSOLUTE)
      set(option "-I${folder}")
    endif()
    list(APPEND options "${option}")
  endforeach()
  set(${result} "${options}" PARENT_SCOPE)
endfunction()

# The arguments that make a custom command run again when an included file changes. Before CMake
# 3.21 not every generator takes a depfile, so there an edit makes CMake itself look again.
function(_vksquare_track_includes result source options header)
  if(CMAKE_VERSION VERSION_LESS 3.21)
    _vksquare_find_sources(sources "${source}" "${options}")
    if(EXISTS "${source}")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
    endif()
    set(${result} DEPENDS ${sources} PARENT_SCOPE)
  else()
    set(${result} DEPENDS "${source}" DEPFILE "${header}.d" PARENT_SCOPE)
  endif()
endfunction()

# Where the compiler may come upon another header of the same name before it looks in our folder.
function(_vksquare_find_rival_folders result target source)
  get_target_property(home ${target} SOURCE_DIR)
  get_property(files TARGET ${target} PROPERTY SOURCES)
  get_property(includes TARGET ${target} PROPERTY INCLUDE_DIRECTORIES)
  string(REGEX REPLACE "\\$<BUILD_INTERFACE:([^<>]*)>" "\\1" includes "${includes}")
  string(GENEX_STRIP "${includes}" folders)
  string(GENEX_STRIP "${files};${source}" files)
  foreach(file IN LISTS files)
    get_filename_component(folder "${file}/.." ABSOLUTE BASE_DIR "${home}")
    list(APPEND folders "${folder}")
  endforeach()
  list(REMOVE_DUPLICATES folders)
  set(${result} "${folders}" PARENT_SCOPE)
endfunction()

function(vksquare_add_shader target source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "NAME;ENTRY_POINT" "DEFINES;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "vksquare_add_shader: unknown argument ${arg_UNPARSED_ARGUMENTS}")
  endif()
  get_filename_component(source "${source}" ABSOLUTE)
  if(NOT DEFINED arg_NAME)
    get_filename_component(arg_NAME "${source}" NAME_WLE)
  endif()
  if(NOT source MATCHES "\\.spv$")
    _vksquare_find_glslang()
  elseif(DEFINED arg_DEFINES OR DEFINED arg_OPTIONS)
    message(FATAL_ERROR "${source} is already compiled, so it takes no DEFINES or OPTIONS")
  endif()
  _vksquare_make_includes_absolute(options ${arg_OPTIONS})

  # The rule gets a target of its own: one that belongs to another folder would not see it.
  string(MD5 hash "${arg_NAME}")
  string(SUBSTRING "${hash}" 0 8 hash)
  set(rule "${target}-shader-${hash}")
  set(recipe "${source} ${arg_ENTRY_POINT} ${arg_DEFINES} ${options}")
  if(TARGET ${rule})
    get_target_property(earlier ${rule} VKSQUARE_RECIPE)
    if(NOT earlier STREQUAL recipe)
      message(FATAL_ERROR "${target} already has a ${arg_NAME}.spv.h, made from ${earlier}\n"
                          "Give ${source} another NAME.")
    endif()
    return()
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders")
  set(header "${folder}/${arg_NAME}.spv.h")
  file(MAKE_DIRECTORY "${folder}")
  _vksquare_track_includes(tracking "${source}" "${options}" "${header}")
  _vksquare_find_rival_folders(rivals ${target} "${source}")
  file(WRITE "${header}.rivals" "${rivals}") # there may be too many for a command line
  add_custom_command(
    OUTPUT "${header}"
    COMMAND "${CMAKE_COMMAND}" "-DGLSLANG=${VKSQUARE_GLSLANG}" "-DSOURCE=${source}"
            "-DENTRY_POINT=${arg_ENTRY_POINT}" "-DDEFINES=${arg_DEFINES}" "-DOPTIONS=${options}"
            "-DHEADER=${header}" "-DDEPFILE=${header}.d" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    DEPENDS "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
    ${tracking}
    COMMENT "Compiling ${arg_NAME} to SPIR-V"
    VERBATIM)
  add_custom_target(${rule} DEPENDS "${header}")
  set_target_properties(${rule} PROPERTIES VKSQUARE_RECIPE "${recipe}")
  add_dependencies(${target} ${rule})
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()

if(NOT CMAKE_SCRIPT_MODE_FILE)
  return()
endif()

# ==================================================================================================
# 2. Compile
# ==================================================================================================

# What one function finds out, later ones need. A cache entry is CMake's global variable.
# Change one only through these three: set() and list() make a local copy, which then hides it.
function(note name value)
  set(${name} "${value}" CACHE INTERNAL "")
endfunction()

function(note_number name expression)
  math(EXPR value "${expression}")
  note(${name} ${value})
endfunction()

function(add_to name item)
  if(NOT item IN_LIST ${name})
    list(APPEND ${name} "${item}")
    note(${name} "${${name}}")
  endif()
endfunction()

# A build warns only when it compiles the shader. So in a build folder we leave a file that says we
# did, by which a script such as ./run knows to have the shader compiled again.
function(warn)
  set(text "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE ${last}) # ARGN would lose their semicolons
    string(APPEND text "${ARGV${index}}")
  endforeach()
  message(WARNING "${text}")
  if(is_run_by_function)
    file(TOUCH "${HEADER}.warned")
  endif()
endfunction()

# A rule in Make's syntax. Make knows a target only as it was spelt, so `target` stays as given.
# If `source` was given as a relative path, so are the rest: they then hold in a copy of the folder.
function(write_depfile target source sources)
  set(paths "${target}")
  foreach(path IN LISTS sources)
    file(RELATIVE_PATH relative "${CMAKE_CURRENT_SOURCE_DIR}" "${path}")
    if(NOT IS_ABSOLUTE "${source}" AND EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${relative}")
      set(path "${relative}") # it may not exist, where .. leads out of a symbolic link
    endif()
    list(APPEND paths "${path}")
  endforeach()
  list(TRANSFORM paths REPLACE "([ #])" "\\\\\\1")
  list(TRANSFORM paths REPLACE "\\$" "$$")
  list(POP_FRONT paths target)
  list(JOIN paths " " prerequisites)
  file(WRITE "${DEPFILE}" "${target}: ${prerequisites}\n")

  # Each source gets an empty rule, or Make would stop at one that has been renamed. CMake needs
  # none, and with them its version 3.21 has Ninja compile the shader in every build.
  if(NOT is_run_by_function)
    list(JOIN paths ":\n" empty_rules)
    file(APPEND "${DEPFILE}" "${empty_rules}:\n")
  endif()
endfunction()

# glslang stops at a byte order mark, which editors on Windows put at the start of a file. If any
# source has one, all are copied under `root` without it, so that includes still find each other.
function(copy_without_marks result sources root)
  set(${result} "" PARENT_SCOPE)
  set(marked "")
  foreach(file IN LISTS sources)
    file(READ "${file}" start LIMIT 3 HEX)
    if(start STREQUAL efbbbf)
      list(APPEND marked "${file}")
    endif()
  endforeach()
  if(NOT marked)
    return()
  endif()
  foreach(file IN LISTS sources)
    file(READ "${file}" text)
    if(file IN_LIST marked)
      string(SUBSTRING "${text}" 3 -1 text)
    endif()
    string(REGEX REPLACE "^(.):" "\\1" file "${file}") # the colon of a Windows drive
    file(WRITE "${root}/${file}" "${text}")
  endforeach()
  set(${result} "${root}/" PARENT_SCOPE)
endfunction()

function(compile sources output)
  set(arguments "")
  foreach(define IN ITEMS ${DEFINES})
    string(REGEX REPLACE "^-D" "" define "${define}")
    list(APPEND arguments "-D${define}")
  endforeach()
  if(SOURCE MATCHES "\\.hlsl$")
    list(APPEND arguments -D)
  else()
    list(APPEND arguments --source-entrypoint main)
  endif()
  set(source "${SOURCE}")
  copy_without_marks(copies "${sources}" "${output}.sources")
  if(copies)
    list(TRANSFORM OPTIONS REPLACE "^-I(.):" "-I\\1")
    list(TRANSFORM OPTIONS REPLACE "^-I(.+)" "-I${copies}\\1")
    string(REGEX REPLACE "^(.):" "\\1" source "${source}")
    string(PREPEND source "${copies}")
  endif()

  # Vulkan 1.1 is the least that main.c runs on, and what subgroup operations need.
  execute_process(COMMAND "${GLSLANG}" -V --target-env vulkan1.1 -S comp -e "${ENTRY_POINT}"
                          ${arguments} ${OPTIONS} -o "${output}" "${source}"
                  OUTPUT_VARIABLE messages ERROR_VARIABLE messages RESULT_VARIABLE failed)
  file(REMOVE_RECURSE "${output}.sources")
  string(REPLACE "${output}.sources/" "" messages "${messages}")
  if(failed)
    if(NOT messages STREQUAL "")
      message(NOTICE "${messages}")
    endif()
    string(REGEX REPLACE "^[0-9]+$" "exit code \\0" ending "${failed}") # or a crash, in words
    message(FATAL_ERROR "glslang could not compile ${SOURCE}. It ended with: ${ending}")
  endif()
  # For an HLSL entry point that does not exist, glslang only warns, and writes an empty shader.
  if(messages MATCHES "Entry point not found")
    message(FATAL_ERROR "${SOURCE} has no function ${ENTRY_POINT}: name it with ENTRY_POINT")
  endif()
  # CMake leaves indented lines as they are. It would wrap others, and put blank lines between them.
  string(REGEX MATCHALL "\nWARNING: [^\n]*" warnings "\n${messages}")
  if(warnings)
    string(REGEX REPLACE ";?\n" "\n " warnings "${warnings}")
    warn(" glslang says:${warnings}")
  endif()
endfunction()

# ==================================================================================================
# 3. Instructions: after a header of five words, each starts with its length and its opcode
# ==================================================================================================

# The numbers here and below are those of the SPIR-V specification, which never change.
set(OPCODES Name=5 Extension=10 ExtInstImport=11 ExtInst=12 EntryPoint=15 ExecutionMode=16
    Capability=17 TypeBool=20 TypeInt=21 TypeFloat=22 TypeVector=23 TypeMatrix=24 TypeImage=25
    TypeSampler=26 TypeSampledImage=27 TypeArray=28 TypeRuntimeArray=29 TypeStruct=30 TypePointer=32
    TypeForwardPointer=39 ConstantTrue=41 ConstantFalse=42 Constant=43 ConstantComposite=44
    ConstantNull=46 SpecConstantTrue=48 SpecConstantFalse=49 SpecConstant=50
    SpecConstantComposite=51 SpecConstantOp=52 FunctionCall=57 Variable=59 ImageTexelPointer=60
    Load=61 Store=62 CopyMemory=63 AccessChain=65 InBoundsAccessChain=66 PtrAccessChain=67
    ArrayLength=68 Decorate=71 MemberDecorate=72 CopyObject=83 Select=169 AtomicLoad=227
    AtomicStore=228 AtomicExchange=229 Phi=245 ReturnValue=254 ExecutionModeId=331
    GroupNonUniformAllEqual=336 AtomicFMin=5614 AtomicFMax=5615 AtomicFAdd=6035)

# For the families that are too large to name: patterns for an opcode's four hex digits.
set(opcode_AtomicChange "00e[5-9a-f]|00f[0-2]|15e[ef]|1793") # 229 to 242, and those for floats
set(opcode_GroupNonUniform "014[d-f]|015.|016[0-9a-e]")      # 333 to 366
set(opcode_PtrCompare "019[1-3]")                            # 401 to 403

function(name_opcodes)
  foreach(pair IN LISTS OPCODES)
    string(REGEX MATCH "(.+)=(.+)" pair "${pair}")
    math(EXPR digits "0x10000 + ${CMAKE_MATCH_2}" OUTPUT_FORMAT HEXADECIMAL)
    string(SUBSTRING "${digits}" 3 4 digits)
    note(opcode_${CMAKE_MATCH_1} ${digits})
    note(op_${digits} ${CMAKE_MATCH_1})
  endforeach()
endfunction()

# The file as C numbers, "0x07230203,0x00010300,". From here on a word is those 11 characters.
function(read_words result file)
  file(READ "${file}" bytes HEX)
  string(LENGTH "${bytes}" length)
  math(EXPR odd "${length} % 8")
  if(odd OR length LESS 48 OR NOT bytes MATCHES "^03022307")
    message(FATAL_ERROR "${SOURCE} is not a SPIR-V module")
  endif()
  string(REGEX REPLACE "(..)(..)(..)(..)" "0x\\4\\3\\2\\1," words "${bytes}")
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

# Puts a line break before each instruction. A CMake loop over the words of a large shader would
# take many seconds, so one pattern cuts off every instruction of up to 32 words. At a longer one it
# takes all the rest, and we cut that one off by hand. That rest is kept short by taking the module
# a piece at a time.
function(split_instructions result words)
  set(pattern "")
  foreach(count RANGE 1 32)
    math(EXPR digits "0x10000 + ${count}" OUTPUT_FORMAT HEXADECIMAL)
    string(SUBSTRING "${digits}" 3 4 digits)
    math(EXPR dots "11 * ${count} - 6")
    string(REPEAT . ${dots} dots)
    string(APPEND pattern "0x${digits}${dots}|")
  endforeach()
  string(SUBSTRING "${words}" 55 -1 words)
  string(REPEAT "..........." 512 piece)
  string(REGEX MATCHALL "${piece}|.+" pieces "${words}")
  set(rest "")
  foreach(piece IN LISTS pieces)
    string(APPEND rest "${piece}")
    while(NOT rest STREQUAL "")
      string(REGEX MATCHALL "${pattern}.+" instructions "${rest}")
      list(POP_BACK instructions rest)
      set_property(GLOBAL APPEND PROPERTY instructions ${instructions})
      string(SUBSTRING "${rest}" 0 6 count)
      math(EXPR length "11 * ${count}")
      string(LENGTH "${rest}" left)
      if(length EQUAL 0)
        message(FATAL_ERROR "${SOURCE} is cut short, or damaged")
      elseif(length GREATER left)
        break() # it ends in a later piece
      endif()
      string(SUBSTRING "${rest}" 0 ${length} last)
      string(SUBSTRING "${rest}" ${length} -1 rest)
      set_property(GLOBAL APPEND PROPERTY instructions "${last}")
    endwhile()
  endforeach()
  get_property(instructions GLOBAL PROPERTY instructions)
  string(REPLACE ";" "\n" module ";${instructions}")

  # Notes for tools may follow the last function, as clspv's do, but that function must be whole.
  string(FIND "${module}" "\n0x00050036," last_start REVERSE) # OpFunction
  string(FIND "${module}" "\n0x00010038," last_end REVERSE)   # OpFunctionEnd
  if(NOT rest STREQUAL "" OR NOT last_end GREATER last_start)
    message(FATAL_ERROR "${SOURCE} is cut short, or damaged")
  endif()
  string(SUBSTRING "${module}" 0 ${last_end} module)
  set(${result} "${module}" PARENT_SCOPE)
endfunction()

# find(<result> <text> <op>...): those instructions, in order.
function(find result text)
  set(opcodes "")
  foreach(op IN LISTS ARGN)
    list(APPEND opcodes "${opcode_${op}}")
  endforeach()
  list(JOIN opcodes "|" opcodes)
  string(REGEX MATCHALL "\n0x....(${opcodes}),[^\n]*" found "${text}")
  set(${result} "${found}" PARENT_SCOPE)
endfunction()

# take(<instruction> <name>...): sets `op`, the names to the first operands, and `rest` to the
# others. An operand stays in hex. An id, which names a type or a value, is only used as a key.
macro(take instruction)
  string(SUBSTRING "${instruction}" 7 4 op)
  set(op "${op_${op}}")
  string(REGEX MATCHALL "0x........" rest "${instruction}")
  list(POP_FRONT rest first_word ${ARGN})
endmacro()

# A string is packed four bytes to a word. Only what is safe inside a C string is kept.
function(decode_string result words)
  set(text "")
  foreach(word IN LISTS words)
    foreach(shift 0 8 16 24)
      math(EXPR code "(${word} >> ${shift}) & 255")
      if(code EQUAL 0)
        string(REGEX REPLACE "[^A-Za-z0-9_.@$]" "_" text "${text}")
        set(${result} "${text}" PARENT_SCOPE)
        return()
      endif()
      string(ASCII ${code} letter)
      string(APPEND text "${letter}")
    endforeach()
  endforeach()
endfunction()

# ==================================================================================================
# 4. Declarations: names, decorations, constants and types, each noted under its id
# ==================================================================================================

set(DECORATIONS 1=SpecId 3=BufferBlock 4=RowMajor 6=ArrayStride 7=MatrixStride 11=BuiltIn
    33=Binding 34=DescriptorSet 35=Offset)

# Notes, say, Binding_<variable> and Offset_<struct>_<member>. One with no value gets 1.
function(read_decorations declarations)
  find(instructions "${declarations}" Name Decorate MemberDecorate)
  foreach(instruction IN LISTS instructions)
    take("${instruction}" id)
    if(op STREQUAL Name)
      note(name_${id} "${rest}")
      continue()
    elseif(op STREQUAL MemberDecorate)
      list(POP_FRONT rest member)
      math(EXPR member "${member}")
      string(APPEND id _${member})
    endif()
    list(APPEND rest 1)
    list(POP_FRONT rest number value)
    math(EXPR number "${number}")
    if(";${DECORATIONS}" MATCHES ";${number}=([A-Za-z]+)")
      note_number(${CMAKE_MATCH_1}_${id} ${value})
    endif()
  endforeach()
endfunction()

# The host may change a specialization constant, and with it the workgroup or an array's length. So
# a number is a `formula`: a plain number if we know it, or else n[k], which the header works out by
# one line of C. A formula names its parts and never repeats them, so none grows with the module.
function(note_formula name expression)
  if(NOT expression MATCHES "[nv]")
    note_number(${name} "${expression}")
    return()
  endif()
  set_property(GLOBAL APPEND_STRING PROPERTY formulas "    n[${formula_count}] = ${expression};\n")
  note(${name} "n[${formula_count}]")
  note_number(formula_count "${formula_count} + 1")
endfunction()
note(formula_count 0)

# Has the header blame the constant that `id` comes from, if the condition holds.
function(add_problem id condition text)
  set_property(GLOBAL APPEND_STRING PROPERTY problems "    if (!sizes.problem && ${condition})
        sizes.problem = \"an array whose length comes from ${origin_${id}} ${text}\";\n")
endfunction()

# A scalar constant gets a `formula`, its width in `bytes`, and its default `value`.
function(read_constant instruction)
  take("${instruction}" type id)
  note(type_of_${id} ${type})
  if(op MATCHES Composite)
    note(parts_${id} "${rest}")
    if(BuiltIn_${id} EQUAL 25) # WorkgroupSize
      note(workgroup_parts "${rest}")
    endif()
    return()
  elseif(op MATCHES True)
    set(rest 0x00000001)
  elseif(op MATCHES "False|Null")
    set(rest 0x00000000)
  endif()
  list(POP_FRONT rest low high)
  note_number(value_${id} ${low})
  note(bytes_${id} "${c_align_${type}}")
  string(REPLACE 0x "" digits "${high}${low}")
  set(literal 0x${digits}U)
  if(DEFINED SpecId_${id})
    note_formula(formula_${id} "vksquare_constant(constants, ${SpecId_${id}}U, ${literal})")
    note(origin_${id} "constant ${SpecId_${id}}")
    note(constant_type_${SpecId_${id}} ${type})
    note(constant_default_${SpecId_${id}} ${value_${id}})
    add_to(constant_ids ${SpecId_${id}})
  else()
    note(formula_${id} ${literal})
  endif()
endfunction()

# What is made from something unknown stays unknown, and gets no formula.
function(note_operation id type operation)
  set(formulas "")
  note(origin_${id} "a formula")
  foreach(operand IN LISTS ARGN)
    if(NOT DEFINED formula_${operand})
      return()
    elseif(origin_${operand} MATCHES constant)
      note(origin_${id} "${origin_${operand}}")
    endif()
    list(APPEND formulas ${formula_${operand}})
  endforeach()
  list(APPEND formulas 0 0)
  list(SUBLIST formulas 0 3 formulas)
  list(JOIN formulas ", " formulas)
  note(bytes_${id} ${c_align_${type}})
  note_formula(formula_${id} "vksquare_cut(vksquare_operate(${operation}, ${bytes_${ARGV3}}, \
${formulas}), ${bytes_${id}})")
endfunction()

# A constant that is worked out from others, such as the length in `shared float tile[WIDTH + 2]`.
function(read_constant_operation instruction)
  take("${instruction}" type id operation a b)
  note(type_of_${id} ${type})
  math(EXPR operation "${operation}")
  if(operation EQUAL 113 AND spirv_minor LESS 4) # UConvert: glslang writes it where it may not
    add_to(obstacles "SPIR-V 1.4, to change an unsigned constant's width: declare it in that width")
  endif()
  if(operation EQUAL 169 AND DEFINED parts_${b} AND NOT DEFINED parts_${a})
    # Select, by one condition for a whole vector. That is the same as a copy for each component.
    list(TRANSFORM parts_${b} REPLACE ".+" ${a} OUTPUT_VARIABLE conditions)
    set(a ${id}_conditions)
    note(parts_${a} "${conditions}")
  endif()
  set(pool ${parts_${a}} ${parts_${b}})
  if(NOT DEFINED parts_${a})
    note_operation(${id} ${type} ${operation} ${a} ${b} ${rest})
  elseif(operation EQUAL 81) # CompositeExtract, as in gl_WorkGroupSize.x
    math(EXPR index "${b}")
    list(GET pool ${index} part)
    note_operation(${id} ${type} ${operation} ${part})
  elseif(operation EQUAL 79) # VectorShuffle, as in gl_WorkGroupSize.xy
    list(TRANSFORM rest REPLACE "^0x.......(.)$" "\\1")
    list(GET pool ${rest} parts)
    note(parts_${id} "${parts}")
  else() # arithmetic on vectors, a component at a time
    set(others "${parts_${b}}")
    set(thirds "${parts_${rest}}")
    set(parts "")
    foreach(part IN LISTS parts_${a})
      list(POP_FRONT others other)
      list(POP_FRONT thirds third)
      list(LENGTH parts index)
      note_operation(${id}_${index} ${type} ${operation} ${part} ${other} ${third})
      list(APPEND parts ${id}_${index})
    endforeach()
    note(parts_${id} "${parts}")
  endif()
endfunction()

# Every type that holds data has these noted:
#   extent             a formula for its bytes in a buffer, up to the end of its data
#   size, align        the same with one entry where the length is not fixed; its std430 alignment
#   c_size, c_align    those two for the C type that a programmer would pair with it
#   shared             a formula for its size in shared memory, which is at most that of std430
#   origin             a constant that its extent depends on, if there is one
#   traits             `gaps` if it has padding that the C type lacks, `padded` if those are in an
#                      array, and `columns` if in a matrix; `not_std430` and `not_std140` if it is
#                      packed more tightly than that; `unknown` if we cannot work out a length in it
function(note_layout id extent size align c_size c_align shared)
  foreach(fact extent size align c_size c_align shared)
    note_formula(${fact}_${id} "${${fact}}")
  endforeach()
endfunction()

function(round_up result size step)
  note_formula(rounded "(${size} + ${step} - 1) / ${step} * ${step}")
  set(${result} ${rounded} PARENT_SCOPE)
endfunction()

function(read_scalar_type id op bits signed)
  if(op STREQUAL TypeBool)
    set(bits 32)
    note(scalar_${id} bool)
  elseif(op STREQUAL TypeFloat)
    note(scalar_${id} float)
  elseif(signed STREQUAL 0x00000001)
    note(scalar_${id} int)
  else()
    note(scalar_${id} uint)
  endif()
  math(EXPR bytes "${bits} / 8")
  note_layout(${id} ${bytes} ${bytes} ${bytes} ${bytes} ${bytes} ${bytes})
endfunction()

# A vec3 is aligned as a vec4 is. A matrix is an array of its columns.
function(read_vector_type id op part count)
  note(scalar_${id} ${scalar_${part}})
  note_number(count_${id} ${count})
  if(op STREQUAL TypeVector)
    math(EXPR size "${count} * ${size_${part}}")
    set(align "(${count} + ${count} % 2) * ${size_${part}}")
  else()
    math(EXPR size "${count} * ${align_${part}}")
    set(align ${align_${part}})
    note(rows_${id} ${count_${part}})
  endif()
  note_layout(${id} ${size} ${size} "${align}" "${count} * ${c_size_${part}}" ${c_align_${part}}
              ${size})
endfunction()

# add_trait(<type> <trait> <expression>): if the expression is not zero.
function(add_trait id trait expression)
  math(EXPR value "${expression}")
  if(NOT value EQUAL 0)
    add_to(traits_${id} ${trait})
  endif()
endfunction()

set(FIXED_LAYOUT "The layout is fixed by the constant's default: make that its largest value")

# An array is `open` if the module gives it no length: it has as many entries as the buffer holds.
function(read_array_type id entry length)
  note(entry_${id} ${entry})
  note(length_${id} "${length}")
  if(NOT DEFINED size_${entry})
    return() # an array of images
  endif()
  set(count 1)
  set(entries 1)
  note(traits_${id} "${traits_${entry}}")
  if(length STREQUAL "")
    note(open_${id} ON)
  elseif(DEFINED origin_${length} AND DEFINED formula_${length})
    set(entries ${formula_${length}})
    note(origin_${id} "${origin_${length}}")
    add_problem(${id} "${entries} - 1 >= INT32_MAX" "has a length of 0, or less")
  elseif(DEFINED value_${length})
    set(count ${value_${length}})
    set(entries ${count})
  else()
    add_to(traits_${id} unknown)
  endif()

  set(stride ${c_size_${entry}})
  if(DEFINED ArrayStride_${id})
    set(stride ${ArrayStride_${id}})
    add_to(strides ${stride})
    add_trait(${id} not_std430 "${stride} % ${align_${entry}}")
    add_trait(${id} not_std140 "${stride} % 16")
    if(DEFINED origin_${entry})
      add_problem(${entry} "${extent_${entry}} > ${stride}"
                  "grows into the next entry of the array around it. ${FIXED_LAYOUT}")
    elseif(NOT stride EQUAL c_size_${entry} OR gaps IN_LIST traits_${entry})
      add_to(traits_${id} "padded ${stride} ${c_size_${entry}}")
    endif()
  endif()
  if(DEFINED origin_${entry})
    note(origin_${id} "${origin_${entry}}")
  endif()
  set(last ${extent_${entry}})
  if(last GREATER stride) # a matrix, before lay_out_matrices has told us how tightly it is packed
    set(last ${stride})
  endif()
  round_up(shared ${shared_${entry}} ${align_${entry}})
  note_layout(${id} "(${entries} - 1) * ${stride} + ${last}"
              "(${count} - 1) * ${stride} + ${size_${entry}}" ${align_${entry}}
              "${count} * ${c_size_${entry}}" ${c_align_${entry}} "${shared} * ${entries}")
endfunction()

# A matrix lies as `lines` that are `stride` bytes apart: its columns, or else its rows. SPIR-V says
# so on the member that holds it, however many arrays deep, and not on its type. So we make types
# of our own that have it.
function(lay_out_matrices result type stride is_row_major)
  set(id ${type}_${stride}_${is_row_major})
  set(${result} ${id} PARENT_SCOPE)
  if(DEFINED entry_${type})
    lay_out_matrices(entry ${entry_${type}} ${stride} "${is_row_major}")
    note(ArrayStride_${id} ${ArrayStride_${type}})
    read_array_type(${id} ${entry} "${length_${type}}")
    return()
  endif()
  set(shape ${count_${type}} ${rows_${type}})
  if(is_row_major)
    list(REVERSE shape)
  endif()
  list(POP_FRONT shape lines width)
  math(EXPR c_stride "${width} * ${c_align_${type}}")
  math(EXPR align "(${width} + ${width} % 2) * ${c_align_${type}}")
  set(size "(${lines} - 1) * ${stride} + ${c_stride}")
  note_layout(${id} "${size}" "${size}" ${align} ${c_size_${type}} ${c_align_${type}}
              ${shared_${type}})
  note(scalar_${id} ${scalar_${type}})
  note(rows_${id} ${rows_${type}})
  add_trait(${id} gaps "${stride} - ${c_stride}")
  add_trait(${id} "columns ${stride} ${c_stride}" "${stride} - ${c_stride}")
  add_trait(${id} not_std140 "${stride} % 16")
  add_trait(${id} not_std430 "${stride} % ${align}")
endfunction()

# Notes where the member ends, and how its offset compares with the layout rules and with C's.
function(read_member id index type c_offset)
  set(offset ${Offset_${id}_${index}})
  set(size ${size_${type}})
  note_formula(end_${id}_${index} "${offset} + ${extent_${type}}")
  add_trait(${id} gaps "${offset} - ${c_offset}")
  if(offset GREATER_EQUAL gap_start_${id} AND offset LESS gap_end_${id})
    add_to(traits_${id} not_std430)
  endif()
  if(NOT DEFINED scalar_${type} OR DEFINED rows_${type})
    add_trait(${id} not_std430 "${offset} % ${align_${type}}")
    add_trait(${id} not_std140 "${offset} % 16")
    # Nothing may start in the padding at the end of a struct, an array or a matrix.
    note_number(gap_start_${id} "${offset} + ${size}")
    note_number(gap_end_${id} "(${offset} + ${size} - 1 | ${align_${type}} - 1) + 1")
  elseif(size LESS_EQUAL 16) # Vulkan 1.1 lets a vector start anywhere that keeps it in 16 bytes
    add_trait(${id} not_std430 "(${offset} % 16 + ${size} - 1) / 16")
  else()
    add_trait(${id} not_std430 "${offset} % 16")
  endif()
endfunction()

function(raise name value)
  if(value GREATER ${name})
    set(${name} ${value} PARENT_SCOPE)
  endif()
endfunction()

# Puts a value of this type at the end of some shared memory, whose size is the formula `name`.
function(add_shared name type)
  round_up(start ${${name}} ${align_${type}})
  note_formula(${name} "${start} + ${shared_${type}}")
endfunction()

# A member's offset is a plain number, so what follows an array stays put when a constant grows it.
# `places` has "<offset> <index>" for each member. Sets `last` to the one that lies furthest on.
function(check_members id places)
  list(SORT places)
  set(last "")
  foreach(place IN LISTS places)
    string(REGEX REPLACE ".* " "" index "${place}")
    if(DEFINED origin_${member_${id}_${last}})
      decode_string(name "${name_${id}}")
      add_problem(${member_${id}_${last}} "${end_${id}_${last}} > ${Offset_${id}_${index}}"
                  "grows into the next member of struct ${name}. ${FIXED_LAYOUT}")
    endif()
    set(last ${index})
  endforeach()
  set(last "${last}" PARENT_SCOPE)
endfunction()

function(read_struct_type id members)
  note(members_${id} "${members}")
  foreach(fact index size c_size)
    set(${fact} 0)
  endforeach()
  set(align 1)
  set(c_align 1)
  set(places "")
  note(shared_${id} 0)
  foreach(type IN LISTS members)
    if(NOT DEFINED size_${type})
      return() # it holds an image
    elseif(DEFINED MatrixStride_${id}_${index})
      lay_out_matrices(type ${type} ${MatrixStride_${id}_${index}} "${RowMajor_${id}_${index}}")
    endif()
    note(member_${id}_${index} ${type})
    round_up(c_size ${c_size} ${c_align_${type}})
    if(DEFINED Offset_${id}_${index})
      if(DEFINED origin_${id}) # we cannot know how long the C array before this member is
        set(c_size ${Offset_${id}_${index}})
      endif()
      read_member(${id} ${index} ${type} "${c_size}")
      math(EXPR end "${Offset_${id}_${index}} + ${size_${type}}")
      raise(size ${end})
      math(EXPR sortable "10000000000 + ${Offset_${id}_${index}}")
      list(APPEND places "${sortable} ${index}")
    endif()
    foreach(trait IN LISTS traits_${type})
      add_to(traits_${id} "${trait}")
    endforeach()
    if(DEFINED origin_${type})
      note(origin_${id} "${origin_${type}}")
    endif()
    math(EXPR c_size "${c_size} + ${c_size_${type}}")
    add_shared(shared_${id} ${type})
    raise(align ${align_${type}})
    raise(c_align ${c_align_${type}})
    math(EXPR index "${index} + 1")
  endforeach()
  check_members(${id} "${places}")
  set(extent 0) # it has no offsets, and so is in no buffer
  if(NOT last STREQUAL "")
    set(extent ${end_${id}_${last}})
  endif()
  if(NOT extent MATCHES n)
    set(size ${extent})
  endif()
  note(last_member_${id} "${last}")
  round_up(c_size ${c_size} ${c_align})
  note_layout(${id} "${extent}" ${size} ${align} "${c_size}" ${c_align} ${shared_${id}})
endfunction()

# Whatever is declared comes after all that it is made from, so one pass in order will do.
function(read_declarations declarations)
  set(ops "${OPCODES}")
  list(FILTER ops INCLUDE REGEX "^Type|Constant|^Variable")
  list(TRANSFORM ops REPLACE "=.*" "")
  find(instructions "${declarations}" ${ops})
  foreach(instruction IN LISTS instructions)
    take("${instruction}" id)
    if(op STREQUAL SpecConstantOp)
      read_constant_operation("${instruction}")
    elseif(op MATCHES Constant)
      read_constant("${instruction}")
    elseif(op MATCHES "Bool|Int|Float")
      list(POP_FRONT rest bits signed)
      read_scalar_type(${id} ${op} "${bits}" "${signed}")
    elseif(op MATCHES "Vector|Matrix")
      read_vector_type(${id} ${op} ${rest})
    elseif(op MATCHES Array)
      list(POP_FRONT rest entry length)
      read_array_type(${id} ${entry} "${length}")
    elseif(op STREQUAL TypeStruct)
      read_struct_type(${id} "${rest}")
    elseif(op MATCHES "Image|Sampler")
      note(is_image_${id} ON)
    elseif(op MATCHES Pointer)
      list(POP_FRONT rest class target)
      note(target_${id} "${target}")
      note(pointer_class_${id} ${class})
      note_layout(${id} 8 8 8 8 8 8)
    elseif(op STREQUAL Variable)
      list(POP_FRONT rest variable class initialiser)
      note(type_${variable} ${target_${id}})
      note_number(class_${variable} ${class})
      note(initialiser_${variable} "${initialiser}")
      note(root_${variable} ${variable})
      note(type_of_${variable} ${id})
      add_to(variables ${variable})
    endif()
  endforeach()
endfunction()

# Only a module from elsewhere can have several entry points, or call its own something unknown.
function(read_entry_point declarations)
  find(instructions "${declarations}" EntryPoint)
  set(names "")
  foreach(instruction IN LISTS instructions)
    take("${instruction}" model function)
    decode_string(name "${rest}")
    if(model STREQUAL 0x00000005) # GLCompute
      list(APPEND names ${name})
      set(function_${name} ${function})
    endif()
  endforeach()
  list(LENGTH names count)
  if(count EQUAL 0)
    message(FATAL_ERROR "${SOURCE} is not a compute shader")
  elseif(NOT "${ENTRY_POINT}" STREQUAL "")
    set(name "${ENTRY_POINT}")
  elseif(count EQUAL 1)
    set(name "${names}")
  else()
    set(name main)
  endif()
  if(NOT DEFINED function_${name})
    list(JOIN names ", " names)
    message(FATAL_ERROR "${SOURCE} has no function ${name}: name one with ENTRY_POINT (${names})")
  endif()
  note(entry_name ${name})
  note(entry_function ${function_${name}})
endfunction()

# ==================================================================================================
# 5. Uses: a declaration asks nothing of the host unless the code touches it
# ==================================================================================================

# The entry point's code, and that of every function that it calls.
function(gather_code result functions)
  foreach(body IN LISTS functions)
    string(SUBSTRING "${body}" 11 10 id)
    set(body_${id} "${body}")
  endforeach()
  set(code "")
  set(unread ${entry_function})
  while(unread)
    list(POP_FRONT unread id)
    string(APPEND code "${body_${id}}")
    find(calls "${body_${id}}" FunctionCall)
    unset(body_${id}) # each is taken once
    foreach(call IN LISTS calls)
      take("${call}" type value callee)
      if(DEFINED body_${callee})
        list(APPEND unread ${callee})
      endif()
    endforeach()
  endwhile()
  set(${result} "${code}" PARENT_SCOPE)
endfunction()

# An access chain points into a variable, its `root`, along a `path` of indices.
# These loops are the ones that grow with the shader, so they pick out words by their position.
function(follow_pointers code)
  find(instructions "${code}" AccessChain InBoundsAccessChain PtrAccessChain CopyObject)
  foreach(instruction IN LISTS instructions)
    string(SUBSTRING "${instruction}" 34 10 base)
    if(DEFINED root_${base})
      string(SUBSTRING "${instruction}" 23 10 id)
      string(SUBSTRING "${instruction}" 45 -1 indices)
      set(root_${id} ${root_${base}} CACHE INTERNAL "")
      set(path_${id} "${path_${base}}${indices}" CACHE INTERNAL "")
    endif()
  endforeach()
endfunction()

# Marks each variable that these pointers reach as `used`, `read` or `written`. For push constants
# and built-in ids it matters which part is read, so those get their `paths` too.
function(note_accesses kind pointers)
  list(REMOVE_DUPLICATES pointers)
  foreach(pointer IN LISTS pointers)
    set(root "${root_${pointer}}")
    if(root)
      set(${kind}_${root} ON CACHE INTERNAL "")
      if(kind STREQUAL "read" AND class_${root} MATCHES "^[19]$") # Input, PushConstant
        add_to(paths_${root} "to ${path_${pointer}}")
      endif()
    endif()
  endforeach()
endfunction()

# find_operands(<result> <code> <first> <op>...): operand number <first> of each such instruction.
function(find_operands result code first)
  find(instructions "${code}" ${ARGN})
  string(REPEAT "..........." ${first} before)
  list(TRANSFORM instructions REPLACE "\n${before}(..........).*" "\\1")
  set(${result} "${instructions}" PARENT_SCOPE)
endfunction()

# The pointers that go where we cannot follow them. Anything may then be done with them.
function(find_escapes result code)
  find(calls "${code}" FunctionCall)
  find(builtins "${code}" ExtInst)
  string(REPEAT "..........." 4 four_words)
  list(TRANSFORM calls REPLACE "\n${four_words}" "")
  list(TRANSFORM builtins REPLACE "\n${four_words}..........." "")
  set(others "")
  if(features MATCHES VariablePointers) # a pointer is a value, which may be chosen or stored
    find(others "${code}" Select Phi ReturnValue PtrCompare)
    find_operands(stored "${code}" 2 Store)
    find_operands(initialisers "${code}" 4 Variable)
    list(APPEND others ${stored} ${initialisers})
    foreach(variable IN LISTS variables)
      list(APPEND others ${initialiser_${variable}})
    endforeach()
    list(TRANSFORM others REPLACE "\n0x....003b,.*|\n0x........" "") # not the words that are no ids
  endif()
  string(REGEX MATCHALL "0x........" pointers "${calls};${builtins};${others}")
  set(${result} "${pointers}" PARENT_SCOPE)
endfunction()

function(read_uses code)
  follow_pointers("${code}")
  find_operands(loaded "${code}" 3 Load AtomicLoad)
  find_operands(copied "${code}" 2 CopyMemory)
  find_operands(stored "${code}" 1 Store AtomicStore CopyMemory)
  find_operands(changed "${code}" 3 AtomicChange ImageTexelPointer)
  find_operands(named "${code}" 3 ArrayLength AccessChain InBoundsAccessChain PtrAccessChain)
  find_escapes(escaped "${code}")
  note_accesses(read "${loaded};${copied};${changed};${escaped}")
  note_accesses(written "${stored};${changed};${escaped}")
  note_accesses(used "${named};${loaded};${copied};${stored};${changed};${escaped}")
endfunction()

# Notes `type_of` each value in the code. It takes time, so it is done only where it is needed.
function(read_value_types code)
  string(REGEX MATCHALL "\n0x........,0x........,0x........" instructions "${code}")
  foreach(instruction IN LISTS instructions)
    string(SUBSTRING "${instruction}" 12 10 type)
    if(DEFINED size_${type})
      string(SUBSTRING "${instruction}" 23 10 id)
      set(type_of_${id} ${type} CACHE INTERNAL "")
    endif()
  endforeach()
endfunction()

# ==================================================================================================
# 6. Facts: what the shader needs of the host, and of the device
# ==================================================================================================

# A block with no instance name goes by the name of its type.
function(name_of result variable)
  set(name "")
  foreach(id ${variable} ${type_${variable}})
    if(name STREQUAL "")
      decode_string(name "${name_${id}}")
    endif()
  endforeach()
  if(name STREQUAL "")
    set(name unnamed)
  endif()
  set(${result} "${name}" PARENT_SCOPE)
endfunction()

# Whatever is optional goes into `features` by name. The tables in main.c and kernels.h say, by the
# same names, what is switched on. What is in neither is refused.
set(CAPABILITIES 4=Addresses 5=Linkage 6=Kernel 9=Float16 10=Float64 11=Int64 12=Int64Atomics
    22=Int16 25=ImageGatherExtended 27=StorageImageMultisample 28=UniformBufferArrayDynamicIndexing
    29=SampledImageArrayDynamicIndexing 30=StorageBufferArrayDynamicIndexing
    31=StorageImageArrayDynamicIndexing 34=ImageCubeArray 39=Int8 41=SparseResidency 42=MinLod
    45=SampledCubeArray 48=ImageMSArray 55=StorageImageReadWithoutFormat
    56=StorageImageWriteWithoutFormat 61=GroupNonUniform 62=GroupNonUniformVote
    63=GroupNonUniformArithmetic 64=GroupNonUniformBallot 65=GroupNonUniformShuffle
    66=GroupNonUniformShuffleRelative 67=GroupNonUniformClustered 68=GroupNonUniformQuad
    4423=SubgroupBallotKHR 4428=WorkgroupMemoryExplicitLayoutKHR 4431=SubgroupVoteKHR
    4433=StorageBuffer16BitAccess 4434=UniformAndStorageBuffer16BitAccess 4435=StoragePushConstant16
    4436=StorageInputOutput16 4441=VariablePointersStorageBuffer 4442=VariablePointers
    4448=StorageBuffer8BitAccess 4449=UniformAndStorageBuffer8BitAccess 4450=StoragePushConstant8
    4464=DenormPreserve 4465=DenormFlushToZero 4466=SignedZeroInfNanPreserve 4467=RoundingModeRTE
    4468=RoundingModeRTZ 4472=RayQueryKHR 5016=Int64ImageEXT 5055=ShaderClockKHR
    5297=GroupNonUniformPartitioned 5301=ShaderNonUniform 5302=RuntimeDescriptorArray
    5345=VulkanMemoryModel 5346=VulkanMemoryModelDeviceScope 5347=PhysicalStorageBufferAddresses
    5357=CooperativeMatrixNV 5612=Float32AtomicMinMax 5613=Float64AtomicMinMax
    5616=Float16AtomicMinMax 6016=DotProductInputAll 6017=DotProductInput4x8Bit
    6018=DotProductInput4x8BitPacked 6019=DotProduct 6022=CooperativeMatrixKHR
    6026=GroupNonUniformRotateKHR 6033=Float32AtomicAdd 6034=Float64AtomicAdd 6095=Float16AtomicAdd)

# What every Vulkan 1.1 device has; and the extensions that it has, or whose capability decides.
set(ALWAYS_ON 0 1 40 43 44 46 47 49 50 51 4437)
set(PLAIN_EXTENSIONS storage_buffer_storage_class variable_pointers 16bit_storage 8bit_storage
    device_group multiview shader_draw_parameters vulkan_memory_model shader_atomic_float_add
    shader_atomic_float16_add shader_atomic_float_min_max)

# A capability that is newer than the table is named by the extension that comes with it.
function(find_capabilities declarations)
  find(instructions "${declarations}" Capability Extension ExtInstImport)
  set(unnamed "")
  foreach(instruction IN LISTS instructions)
    take("${instruction}")
    if(op STREQUAL ExtInstImport) # a set of built-in functions, which may be an extension's
      list(POP_FRONT rest)
    endif()
    if(NOT op STREQUAL Capability)
      decode_string(name "${rest}")
      string(REGEX REPLACE "^SPV_(KHR|EXT)_" "" short "${name}")
      if(name MATCHES "^SPV_" AND NOT short IN_LIST PLAIN_EXTENSIONS)
        add_to(features ${name})
      endif()
      continue()
    endif()
    math(EXPR number "${rest}")
    if(";${CAPABILITIES}" MATCHES ";${number}=([^;]+)")
      add_to(features ${CMAKE_MATCH_1})
    elseif(NOT number IN_LIST ALWAYS_ON)
      list(APPEND unnamed ${number})
    endif()
  endforeach()
  foreach(number IN LISTS unnamed)
    add_to(features "SPIR-V capability ${number}")
  endforeach()
endfunction()

# Vulkan has a feature for each place, width and kind of atomic on floats, where SPIR-V has one
# capability for both places, and none for a plain load, store or exchange.
function(find_float_atomics instructions)
  set(placed "")
  foreach(instruction IN LISTS instructions)
    take("${instruction}" stored_to id pointer)
    if(op STREQUAL AtomicStore)
      set(pointer ${stored_to})
    endif()
    set(type "${target_${type_of_${pointer}}}")
    if(scalar_${type} STREQUAL float)
      math(EXPR bits "8 * ${c_align_${type}}")
      set(place Buffer)
      if(pointer_class_${type_of_${pointer}} EQUAL 4) # Workgroup
        set(place Shared)
      endif()
      string(REGEX REPLACE "Atomic(Load|Store|Exchange)" Atomics kind "${op}")
      string(REGEX REPLACE "FMin|FMax" MinMax kind "${kind}")
      string(REPLACE FAdd Add kind "${kind}")
      add_to(features shader${place}Float${bits}${kind})
      list(APPEND placed Float${bits}${kind})
    endif()
  endforeach()
  set(needed "${features}")
  list(REMOVE_ITEM needed "" ${placed})
  list(TRANSFORM needed REPLACE "^(Float..Atomic)" "shaderBuffer\\1") # declared, and not used
  note(features "${needed}")
endfunction()

# The needs that no capability announces.
function(find_unannounced_needs code)
  find(atomics "${code}" AtomicLoad AtomicStore AtomicExchange AtomicFMin AtomicFMax AtomicFAdd)
  find_operands(compared "${code}" 4 GroupNonUniformAllEqual)
  if(atomics OR compared)
    read_value_types("${code}")
  endif()
  find_float_atomics("${atomics}")

  # Most subgroup operations give a result of the type that they take, but a comparison does not.
  find_operands(types "${code}" 1 GroupNonUniform)
  foreach(value IN LISTS compared)
    list(APPEND types ${type_of_${value}})
  endforeach()
  foreach(type IN LISTS types)
    if(c_align_${type} LESS 4 OR (c_align_${type} EQUAL 8 AND scalar_${type} MATCHES int))
      add_to(features shaderSubgroupExtendedTypes)
    endif()
  endforeach()
endfunction()

function(check_layout variable kind)
  name_of(name ${variable})
  set(traits "${traits_${type_${variable}}}")
  if(not_std430 IN_LIST traits OR (kind STREQUAL uniform AND not_std140 IN_LIST traits))
    add_to(features scalarBlockLayout)
  endif()
  if(traits MATCHES "padded ([0-9]+) ([0-9]+)")
    warn("${SOURCE}: in ${name}, each entry takes ${CMAKE_MATCH_1} bytes, with padding "
         "that a C array of ${CMAKE_MATCH_2}-byte entries would not have. Use vec4 in place of "
         "vec3, std430 in place of std140, or members that fill the gaps; or pad the C side.")
  elseif(traits MATCHES "columns ([0-9]+) ([0-9]+)")
    warn("${SOURCE}: in ${name}, each column of a matrix (or row, if it is row-major) "
         "takes ${CMAKE_MATCH_1} bytes, where a C array has ${CMAKE_MATCH_2}. Use vec4 columns, "
         "as a mat4 has; or pad the C side.")
  endif()
endfunction()

# What a buffer must hold: the whole block, or what comes before its open array and whole entries.
function(note_buffer_size binding type)
  set(index "${last_member_${type}}")
  set(last "${member_${type}_${index}}")
  if(open_${last})
    add_to(blocks_${binding} ${Offset_${type}_${index}})
    add_to(fits_${binding} "vksquare_fit(size, ${Offset_${type}_${index}}, ${ArrayStride_${last}})")
  else()
    add_to(blocks_${binding} ${extent_${type}})
    add_to(fits_${binding} size)
  endif()
endfunction()

# Two views of one buffer are a fair trick if each is an array, and their entries differ, as float[]
# and vec4[] do. Anything else may be a slip.
function(note_view binding name type)
  list(JOIN members_${type} _ members)
  set(entry "${entry_${members}}") # of its only member, if that is an array
  if(DEFINED view_${binding})
    add_to(doubled ${binding})
    note(pair_${binding} "${view_${binding}} and ${name}")
    if(NOT entry OR entry IN_LIST entries_${binding} OR "block" IN_LIST entries_${binding})
      note(may_be_slip_${binding} ON)
    endif()
  endif()
  note(view_${binding} "${name}")
  if(NOT entry)
    set(entry block)
  endif()
  add_to(entries_${binding} ${entry})
endfunction()

# Sets `kind`, and `what` in words.
function(classify variable)
  set(type ${type_${variable}})
  if(is_image_${type} OR is_image_${entry_${type}})
    set(answer other "an image or sampler")
  elseif(DEFINED entry_${type})
    set(answer other "an array of buffers")
  elseif(NOT DEFINED members_${type})
    set(answer other "an acceleration structure or other special resource")
  elseif(class_${variable} EQUAL 2 AND NOT BufferBlock_${type}) # Uniform
    set(answer uniform "a uniform block")
  elseif(DEFINED written_${variable})
    set(answer storage written)
  else()
    set(answer storage read-only)
  endif()
  list(POP_FRONT answer kind what)
  set(kind ${kind} PARENT_SCOPE)
  set(what "${what}" PARENT_SCOPE)
endfunction()

function(find_binding variable)
  set(binding ${Binding_${variable}})
  name_of(name ${variable})
  classify(${variable})
  set(place "binding ${binding}")
  if(DescriptorSet_${variable} GREATER 0)
    set(place "set ${DescriptorSet_${variable}}, binding ${binding}")
    add_to(obstacles "descriptor set ${DescriptorSet_${variable}}, for ${name}: only set 0 is \
bound, so move it there")
  elseif(kind STREQUAL other)
    add_to(obstacles "${what}, ${name} at ${place}: only single buffers are bound, so use those")
  elseif(binding GREATER 1023)
    add_to(obstacles "${place}, for ${name}: number the bindings from 0")
  elseif(DEFINED kind_${binding} AND NOT kind_${binding} STREQUAL kind)
    add_to(obstacles "${place} as both a uniform block and a buffer: give each its own number")
  else()
    note(kind_${binding} ${kind})
    foreach(access read written)
      if(DEFINED ${access}_${variable})
        note(${access}_at_${binding} true)
      elseif(NOT ${access}_at_${binding})
        note(${access}_at_${binding} false)
      endif()
    endforeach()
    note_view(${binding} ${name} ${type_${variable}})
    note_buffer_size(${binding} ${type_${variable}})
    check_layout(${variable} ${kind})
  endif()
  math(EXPR order "100000 + ${binding}")
  add_to(summary "${order} ${place} (${name}, ${what})")
endfunction()

# Sets `end` to where the bytes end that a path into the push constants is certain to read. Sets
# `is_exact` unless it may read more: by an index that is not fixed, or by loading a whole struct or
# array, of which the code may then use only a part.
function(follow_push_path type path)
  set(is_exact ON)
  set(traits "${traits_${type}}")
  set(start 0)
  foreach(index IN LISTS path)
    set(number "${value_${index}}")
    if(number STREQUAL "" OR DEFINED SpecId_${index})
      set(number 0)
      set(is_exact OFF)
    endif()
    if(DEFINED members_${type})
      math(EXPR start "${start} + ${Offset_${type}_${number}}")
      set(type ${member_${type}_${number}})
    elseif(DEFINED entry_${type})
      math(EXPR start "${start} + ${number} * ${ArrayStride_${type}}")
      set(type ${entry_${type}})
    elseif(NOT DEFINED rows_${type} AND NOT gaps IN_LIST traits) # or the vector may be misplaced
      math(EXPR start "${start} + ${number} * ${c_align_${type}}")
      set(size ${c_align_${type}})
    endif()
  endforeach()
  if(DEFINED rows_${type} OR NOT DEFINED scalar_${type})
    set(is_exact OFF)
    set(size 1)
  elseif(NOT DEFINED size)
    set(size ${size_${type}})
  endif()
  math(EXPR end "${start} + ${size}")
  set(end ${end} PARENT_SCOPE)
  set(is_exact ${is_exact} PARENT_SCOPE)
endfunction()

# The three sizes of GpuSizes: what the shader declares, what it reads, and what it may read.
function(find_push_constants variable)
  set(block ${type_${variable}})
  set(read 0)
  foreach(path IN LISTS paths_${variable})
    string(REGEX MATCHALL "0x........" path "${path}")
    follow_push_path(${block} "${path}")
    raise(read ${end})
    list(POP_FRONT path first)
    set(member "${value_${first}}")
    if(NOT is_exact AND first)
      note_formula(push_reach "vksquare_larger(${push_reach}, ${end_${block}_${member}})")
    elseif(NOT is_exact)
      note(push_reach ${extent_${block}})
    endif()
    if(Offset_${block}_0 EQUAL 0 AND NOT member)
      set(type ${block})
      while(DEFINED members_${type} OR DEFINED entry_${type}) # down to the very first scalar
        set(type ${member_${type}_0} ${entry_${type}})
      endwhile()
      note(first_pushed "${scalar_${type}}")
    endif()
  endforeach()
  note_formula(push_size "(${extent_${block}} + 3) / 4 * 4")
  note_number(push_read "(${read} + 3) / 4 * 4")
  check_layout(${variable} push)
endfunction()

# Whether the code reads more of a built-in id than its x.
function(find_ids_read variable)
  foreach(path IN LISTS paths_${variable})
    string(REGEX MATCH "0x........" index "${path}")
    if(NOT value_${index} EQUAL 0)
      note(reads_y_or_z ON)
    endif()
  endforeach()
endfunction()

function(warn_of_unknown what)
  warn("${SOURCE}: ${what} comes from a formula that the build cannot follow. It "
       "counts as 1, so a shader that does not fit may pass. Work it out from scalar constants.")
endfunction()

function(find_variables)
  foreach(fact push_size push_read push_reach shared_size)
    note(${fact} 0)
  endforeach()
  set(last_declared -1)
  foreach(variable IN LISTS variables)
    set(type ${type_${variable}})
    if(Binding_${variable} LESS 1024 AND NOT DescriptorSet_${variable} GREATER 0)
      raise(last_declared ${Binding_${variable}})
    endif()
    if(NOT DEFINED used_${variable})
      continue()
    elseif(unknown IN_LIST traits_${type} AND NOT class_${variable} EQUAL 6) # Private has no limit
      name_of(name ${variable})
      warn_of_unknown("a length in ${name}")
    endif()
    if(DEFINED Binding_${variable})
      find_binding(${variable})
    elseif(class_${variable} EQUAL 9) # PushConstant
      find_push_constants(${variable})
    elseif(class_${variable} EQUAL 4) # Workgroup
      add_shared(shared_size ${type})
      if(initialiser_${variable})
        add_to(features shaderZeroInitializeWorkgroupMemory)
      endif()
    elseif(BuiltIn_${variable} MATCHES "^2[678]$") # the workgroup's, the local or the global id
      find_ids_read(${variable})
    endif()
  endforeach()
  note(last_declared ${last_declared})
endfunction()

# The size stands in an execution mode. A constant that is marked as the WorkgroupSize comes first.
function(find_workgroup declarations)
  set(parts "${workgroup_parts}")
  find(instructions "${declarations}" ExecutionMode ExecutionModeId)
  foreach(instruction IN LISTS instructions)
    take("${instruction}" function mode)
    if(NOT function STREQUAL entry_function)
      continue()
    elseif(mode STREQUAL 0x00000026) # LocalSizeId
      add_to(features LocalSizeId)
      list(APPEND parts ${rest})
    elseif(mode STREQUAL 0x00000011) # LocalSize
      foreach(size IN LISTS rest)
        note_number(value_literal${size} ${size})
        note(formula_literal${size} "${value_literal${size}}U")
        list(APPEND parts literal${size})
      endforeach()
    endif()
  endforeach()
  foreach(axis x y z)
    list(POP_FRONT parts part)
    note(workgroup_${axis} 1)
    note(workgroup_formula_${axis} 1U)
    note(workgroup_id_${axis} "${SpecId_${part}}")
    if(DEFINED formula_${part})
      note(workgroup_formula_${axis} "${formula_${part}}")
    else()
      warn_of_unknown("the workgroup's ${axis}")
    endif()
    if(DEFINED value_${part})
      note(workgroup_${axis} ${value_${part}})
    endif()
  endforeach()
endfunction()

# The two numbers from which gpu_run works out how many workgroups to start.
function(find_coverage)
  set(size ${workgroup_x})
  note(takes_workgroup_size false)
  if(workgroup_id_x STREQUAL 0)
    note(takes_workgroup_size true)
    if("${size} ${workgroup_y} ${workgroup_z}" STREQUAL "1 1 1")
      set(size 128) # left to the host: the most that every device allows
    endif()
  endif()
  note(workgroup_size ${size})

  # One invocation takes one array entry. Where the entries differ in size, go by the narrowest of
  # any array: spare invocations return at once, but missing ones would leave output unwritten.
  set(narrowest 4)
  if(strides)
    list(GET strides 0 narrowest)
  endif()
  foreach(stride IN LISTS strides)
    if(stride LESS narrowest)
      set(narrowest ${stride})
    endif()
  endforeach()
  note_number(elements "(${narrowest} + 3) / 4")
endfunction()

# gpu_open binds storage buffers: the inputs, and then one output. Sets `output` to that binding, and
# `first_skipped` to the lowest number that is not used.
function(find_binding_misfits)
  set(output -1)
  set(skipped "")
  foreach(binding RANGE 1023)
    if(binding GREATER last_declared)
      break()
    elseif(NOT DEFINED kind_${binding})
      list(APPEND skipped ${binding})
      continue()
    elseif(kind_${binding} STREQUAL uniform)
      add_to(misfits "binding ${binding} is not a storage buffer: declare it as a readonly buffer, \
pass its values as params, or use kernels.h")
    endif()
    set(output ${binding})
  endforeach()
  list(POP_FRONT skipped first_skipped)
  note(output ${output})
  note(first_skipped "${first_skipped}")
  if(NOT written_at_${output})
    add_to(misfits "its output is read-only or missing: the buffer that it writes must be the last \
binding, number input_count")
  endif()
endfunction()

# Sets `doubled_text` if two buffers share a binding, and `binding_doubt` too if that looks like a
# slip. It is certain to be one only for gpu_open, and only if the shader then writes an input.
function(judge_doubled_bindings)
  foreach(binding IN LISTS doubled)
    set(text "${pair_${binding}} share binding ${binding}, and so are one buffer. If they are meant \
to be two, give each its own number")
    if(SOURCE MATCHES "\\.(hlsl|spv)$")
      string(APPEND text ". In HLSL the number of a register becomes the binding, whatever its \
letter, so t0 and u0 are both 0; and under glslang an append buffer's counter shares its binding")
    endif()
    note(doubled_text "${text}")
    if(may_be_slip_${binding} OR first_skipped LESS output)
      note(binding_doubt "${text}")
    endif()
    if(binding LESS output AND written_at_${binding})
      add_to(misfits "${text}")
    endif()
  endforeach()
endfunction()

function(find_other_misfits)
  set(shape "${workgroup_x} x ${workgroup_y} x ${workgroup_z}")
  if(workgroup_y GREATER 1 OR workgroup_z GREATER 1)
    add_to(misfits "its workgroup, ${shape}, is not one-dimensional as gpu_run is: use kernels.h")
  elseif(reads_y_or_z AND NOT "${workgroup_id_y}${workgroup_id_z}" STREQUAL "")
    # A shader that folds all three ids into one index looks the same, and is right.
    note(workgroup_doubt "it leaves its workgroup's y or z to a constant and reads those ids, but \
under gpu_run y and z are always 0. For two or three dimensions, use kernels.h")
  endif()
  if(DEFINED constant_type_0 AND NOT workgroup_id_x STREQUAL 0
     AND NOT constant_default_0 EQUAL workgroup_size)
    add_to(misfits "it has a use of its own for constant_id 0, which gpu_open sets to the workgroup \
size: take another id, or use kernels.h")
  endif()
  if(first_pushed STREQUAL float)
    add_to(misfits "its push constants start with a float, where gpu_run puts the count: declare \
`uint count` first, or use kernels.h")
  endif()
endfunction()

# ==================================================================================================
# 7. The header: the facts as C. Those that depend on the caller's values become small functions.
# ==================================================================================================

# People keep generated headers, and mix them with newer ones, and the first to be included defines
# these for all. So the structs and the helpers must never change: add new ones under a new #ifndef.
set(HELPERS [[
#ifndef VKSQUARE_FACTS // main.c explains these
#define VKSQUARE_FACTS
typedef struct GpuSizes {
    uint32_t workgroup[3];
    uint64_t shared;
    uint64_t push, push_read, push_reach;
    const char *problem;
} GpuSizes;

typedef struct GpuFacts {
    const char *name;
    const char *obstacle;
    const char *const *features;
    int32_t input_count;
    const char *misfit;
    const char *binding_doubt;
    const char *workgroup_doubt;
    GpuSizes (*measure)(const VkSpecializationInfo *constants);
    uint64_t (*whole_entries)(const VkSpecializationInfo *constants, uint32_t binding,
                              uint64_t size);
    const struct GpuInterface *for_kernels;
} GpuFacts;
#endif

#ifndef VKSQUARE_INTERFACE // kernels.h explains these
#define VKSQUARE_INTERFACE
typedef struct GpuBinding {
    VkDescriptorType type;
    bool is_used, is_read, is_written;
} GpuBinding;

typedef struct GpuInterface {
    const GpuBinding *bindings;
    uint32_t binding_count;
    const char *doubled;
    bool takes_workgroup_size;
    uint64_t (*least_size)(const VkSpecializationInfo *constants, uint32_t binding);
    uint64_t (*next_size)(uint32_t binding, uint64_t size);
    size_t (*encode_constant)(uint32_t id, double value, void *bytes);
} GpuInterface;
#endif

#ifndef VKSQUARE_SHADER_HELPERS
#define VKSQUARE_SHADER_HELPERS
static inline uint64_t vksquare_larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static inline uint64_t vksquare_smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

// The least size, from `size` up, that is `head` bytes and then whole entries.
static inline uint64_t vksquare_fit(uint64_t size, uint64_t head, uint64_t entry) {
    return size <= head ? head : head + (size - head + entry - 1) / entry * entry;
}

// An integer of any width is kept in 64 bits, with zeros above its own.
static inline uint64_t vksquare_cut(uint64_t value, size_t size) {
    return value & (UINT64_MAX >> (64 - 8 * size));
}

// What the host passes for a specialization constant, or else its default.
static inline uint64_t vksquare_constant(const VkSpecializationInfo *constants, uint32_t id,
                                         uint64_t value) {
    for (uint32_t i = 0; i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        union { uint8_t byte; uint16_t half; uint32_t word; uint64_t wide; } given;
        if (entry->constantID == id) {
            memcpy(&given, (const char *)constants->pData + entry->offset, entry->size);
            switch (entry->size) {
            case 1: return given.byte;
            case 2: return given.half;
            case 4: return given.word;
            default: return given.wide;
            }
        }
    }
    return value;
}

// SPIR-V's arithmetic on constants of `size` bytes, by opcode. x and y are a and b with their signs.
static inline uint64_t vksquare_operate(uint32_t opcode, size_t size, uint64_t a, uint64_t b,
                                        uint64_t c) {
    enum {
        OpSConvert = 114, OpSNegate = 126, OpIAdd = 128, OpISub = 130, OpIMul = 132, OpUDiv = 134,
        OpSDiv = 135, OpUMod = 137, OpSRem = 138, OpSMod = 139, OpLogicalEqual = 164,
        OpLogicalNotEqual = 165, OpLogicalOr = 166, OpLogicalAnd = 167, OpLogicalNot = 168,
        OpSelect = 169, OpIEqual = 170, OpINotEqual = 171, OpUGreaterThan = 172,
        OpSGreaterThan = 173, OpUGreaterThanEqual = 174, OpSGreaterThanEqual = 175,
        OpULessThan = 176, OpSLessThan = 177, OpULessThanEqual = 178, OpSLessThanEqual = 179,
        OpShiftRightLogical = 194, OpShiftRightArithmetic = 195, OpShiftLeftLogical = 196,
        OpBitwiseOr = 197, OpBitwiseXor = 198, OpBitwiseAnd = 199, OpNot = 200
    };
    const uint64_t sign = (uint64_t)1 << (8 * size - 1);
    const int64_t x = (int64_t)((vksquare_cut(a, size) ^ sign) - sign);
    const int64_t y = (int64_t)((vksquare_cut(b, size) ^ sign) - sign);
    const int64_t rest = y == 0 || y == -1 ? 0 : x % y;
    switch (opcode) {
    case OpSConvert: return (uint64_t)x;
    case OpSNegate: return 0U - a;
    case OpIAdd: return a + b;
    case OpISub: return a - b;
    case OpIMul: return a * b;
    case OpUDiv: return b ? a / b : 0;
    case OpSDiv: return y == -1 ? 0U - a : (uint64_t)(y ? x / y : 0);
    case OpUMod: return b ? a % b : 0;
    case OpSRem: return (uint64_t)rest;
    case OpSMod: return (uint64_t)(rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest);
    case OpLogicalEqual: case OpIEqual: return x == y;
    case OpLogicalNotEqual: case OpINotEqual: return x != y;
    case OpLogicalOr: case OpBitwiseOr: return a | b;
    case OpLogicalAnd: case OpBitwiseAnd: return a & b;
    case OpLogicalNot: return !a;
    case OpSelect: return a ? b : c;
    case OpUGreaterThan: return a > b;
    case OpSGreaterThan: return x > y;
    case OpUGreaterThanEqual: return a >= b;
    case OpSGreaterThanEqual: return x >= y;
    case OpULessThan: return a < b;
    case OpSLessThan: return x < y;
    case OpULessThanEqual: return a <= b;
    case OpSLessThanEqual: return x <= y;
    case OpShiftRightLogical: return a >> (b & 63);
    case OpShiftRightArithmetic: return (uint64_t)(x >> (b & 63));
    case OpShiftLeftLogical: return a << (b & 63);
    case OpBitwiseXor: return a ^ b;
    case OpNot: return ~a;
    default: return a; // an unsigned conversion, or a part taken out of a vector
    }
}

// Each of these stores a value in `size` bytes and returns that size, or 0 if it cannot hold it.
static inline size_t vksquare_integer(double value, double least, double limit, size_t size,
                                      void *bytes) {
    if (!(value >= least && value < limit))
        return 0;
    const uint64_t wide = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    const uint32_t word = (uint32_t)wide;
    const uint16_t half = (uint16_t)wide;
    const uint8_t byte = (uint8_t)wide;
    const double whole = value < 0 ? (double)(int64_t)value : (double)wide;
    const void *by_size[] = {&byte, &half, &word, NULL, &wide};
    memcpy(bytes, by_size[size / 2], size);
    return whole < value || whole > value ? 0 : size;
}

static inline size_t vksquare_float(double value, size_t size, void *bytes) {
    if (size == sizeof value) {
        memcpy(bytes, &value, size);
        return size;
    }
    const float single = (float)value;
    memcpy(bytes, &single, sizeof single);
    return size == sizeof single ? size : 0;
}
#endif
]])

# A C string, or NULL for no text.
function(quote result text)
  string(REGEX REPLACE "([\\\"?])" "\\\\\\1" quoted "${text}")
  set(${result} "\"${quoted}\"" PARENT_SCOPE)
  if(text STREQUAL "")
    set(${result} NULL PARENT_SCOPE)
  endif()
endfunction()

# Sets `input_count`, and `misfit` to the words that follow "the config has input_count N, but". If
# no count would do, or a binding looks like a slip, they stand alone and start with that cause.
function(write_misfit)
  list(SORT summary)
  list(TRANSFORM summary REPLACE "^[0-9]+ (.*)" "\\1")
  list(LENGTH summary count)
  if(count EQUAL 0)
    set(summary "no buffer")
  elseif(count GREATER 8)
    list(SUBLIST summary 0 8 summary)
    list(APPEND summary "and more")
  endif()
  list(JOIN summary ", " summary)
  set(cure "Set input_count to ${output}, or number the bindings to match")
  if(output GREATER 3)
    set(cure "For more than four buffers, use kernels.h")
  elseif(doubled_text)
    set(cure "${doubled_text}")
  elseif(output EQUAL 0)
    set(cure "Write to a second buffer, or use kernels.h to work in place")
  endif()
  set(misfit "the shader uses ${summary}. The output must be binding input_count. ${cure}")
  if(misfits)
    list(GET misfits 0 cause)
    set(misfit "${cause}. The shader uses ${summary}")
    set(output -1)
  elseif(binding_doubt)
    set(misfit "${binding_doubt}. As it is, input_count must be ${output}: the shader uses \
${summary}")
  endif()
  set(misfit "${misfit}" PARENT_SCOPE)
  set(input_count ${output} PARENT_SCOPE)
endfunction()

# What a function returns for one binding: the `larger` or the `smaller` of these sizes.
function(write_case cases binding which sizes)
  list(POP_FRONT sizes chosen)
  foreach(size IN LISTS sizes)
    set(chosen "vksquare_${which}(${chosen}, ${size})")
  endforeach()
  set(${cases} "${${cases}}    if (binding == ${binding})\n        return ${chosen};\n" PARENT_SCOPE)
endfunction()

# A row for each number that is declared, and a spare, because C has no empty arrays. Where views
# share a binding, gpu_open pads to suit them all, and kernels.h takes a size that suits any one.
macro(write_bindings)
  math(EXPR binding_count "${last_declared} + 1")
  foreach(binding RANGE ${binding_count})
    set(row "STORAGE_BUFFER, false, false, false")
    if(DEFINED kind_${binding})
      string(TOUPPER "${kind_${binding}}" kind)
      set(row "${kind}_BUFFER, true, ${read_at_${binding}}, ${written_at_${binding}}")
      write_case(least_sizes ${binding} larger "${blocks_${binding}}")
      write_case(padded_sizes ${binding} larger "${fits_${binding}}")
      write_case(next_sizes ${binding} smaller "${fits_${binding}}")
    endif()
    string(APPEND rows "    {VK_DESCRIPTOR_TYPE_${row}},\n")
  endforeach()
endmacro()

function(write_encode_constant result)
  set(body "")
  foreach(id IN LISTS constant_ids)
    set(type ${constant_type_${id}})
    math(EXPR quarter "1 << (8 * ${size_${type}} - 2)") # of the range: CMake stops at 63 bits
    if(scalar_${type} STREQUAL float)
      set(call "float(value")
    elseif(scalar_${type} STREQUAL bool)
      set(call "integer(value, 0, 2")
    elseif(scalar_${type} STREQUAL int)
      set(call "integer(value, -2 * ${quarter}.0, 2 * ${quarter}.0")
    else()
      set(call "integer(value, 0, 4 * ${quarter}.0")
    endif()
    string(APPEND body "    if (id == ${id})
        return vksquare_${call}, ${size_${type}}, bytes);\n")
  endforeach()
  set(${result} "${body}    return 0;\n" PARENT_SCOPE)
endfunction()

# my-k.comp and my_k.comp both give MY_K_SHADER. The include guard is by file, so the clash shows.
set(TEMPLATE [[
// Written by vksquare_add_shader. Edit the shader, not this file.
#ifndef VKSQUARE_SHADER_@hash@
#define VKSQUARE_SHADER_@hash@
#ifdef @NAME@_SHADER
#error "@file@ and another shader both define @NAME@_SHADER: give one a NAME in vksquare_add_shader"
#endif
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <vulkan/vulkan.h>

@HELPERS@
static const uint32_t @name@_spirv[] = {
@lines@
};

static inline void @prefix@_evaluate(const VkSpecializationInfo *constants, uint64_t *n) {
    (void)constants, (void)n;
@formulas@}

static inline GpuSizes @prefix@_measure(const VkSpecializationInfo *constants) {
    uint64_t n[@formula_count@ + 1];
    @prefix@_evaluate(constants, n);
    GpuSizes sizes = {
        {(uint32_t)@workgroup_formula_x@, (uint32_t)@workgroup_formula_y@, (uint32_t)@workgroup_formula_z@},
        @shared_size@, @push_size@, @push_read@, @push_reach@, NULL};
    if (!sizes.workgroup[0] || !sizes.workgroup[1] || !sizes.workgroup[2])
        sizes.problem = "a workgroup must be at least 1 invocation along each axis";
@problems@    return sizes;
}

static inline uint64_t @prefix@_least_size(const VkSpecializationInfo *constants, uint32_t binding) {
    uint64_t n[@formula_count@ + 1];
    @prefix@_evaluate(constants, n);
    (void)binding;
@least_sizes@    return 0;
}

static inline uint64_t @prefix@_whole_entries(const VkSpecializationInfo *constants, uint32_t binding,
                                              uint64_t size) {
    size = vksquare_larger(size, @prefix@_least_size(constants, binding));
@padded_sizes@    return size;
}

static inline uint64_t @prefix@_next_size(uint32_t binding, uint64_t size) {
    (void)binding;
@next_sizes@    return size;
}

static inline size_t @prefix@_encode_constant(uint32_t id, double value, void *bytes) {
    (void)id, (void)value, (void)bytes;
@encode_constant@}

static const GpuBinding @prefix@_bindings[] = {
@rows@};
static const GpuInterface @prefix@_interface = {
    @prefix@_bindings, @binding_count@, @doubled_text@, @takes_workgroup_size@,
    @prefix@_least_size, @prefix@_next_size, @prefix@_encode_constant};
static const char *const @prefix@_features[] = {@features@NULL};
static const GpuFacts @prefix@_facts = {
    .name = @title@,
    .obstacle = @obstacle@,
    .features = @prefix@_features,
    .input_count = @input_count@,
    .misfit = @misfit@,
    .binding_doubt = @binding_doubt@,
    .workgroup_doubt = @workgroup_doubt@,
    .measure = @prefix@_measure,
    .whole_entries = @prefix@_whole_entries,
    .for_kernels = &@prefix@_interface,
};

#define @NAME@_SHADER { \
    .spirv = @name@_spirv, \
    .spirv_size = sizeof @name@_spirv, \
    .entry_point = "@entry_name@", \
    .workgroup_size = @workgroup_size@, \
    .elements_per_invocation = @elements@, \
    .facts = &@prefix@_facts, \
}
#endif
]])

function(write_header words)
  get_filename_component(file "${HEADER}" NAME)
  string(MD5 hash "${file}")
  string(REGEX REPLACE "\\.spv\\.h$" "" name "${file}")

  # Messages call the shader by its file, and by its NAME if it was given another.
  get_filename_component(title "${SOURCE}" NAME)
  get_filename_component(stem "${SOURCE}" NAME_WLE)
  if(NOT name STREQUAL stem)
    string(APPEND title " (${name})")
  endif()

  string(MAKE_C_IDENTIFIER "${name}" name)
  string(TOUPPER "${name}" NAME)
  set(prefix vksquare_${name})
  string(REPEAT "..........." 8 eight_words)
  string(REGEX REPLACE "(${eight_words})" "\\1\n" lines "${words}")
  get_property(formulas GLOBAL PROPERTY formulas)
  get_property(problems GLOBAL PROPERTY problems)
  string(REGEX REPLACE "([^;]+);?" "\"\\1\", " features "${features}")
  list(POP_FRONT obstacles obstacle)
  write_misfit()
  write_bindings()
  write_encode_constant(encode_constant)
  foreach(text title obstacle misfit binding_doubt workgroup_doubt doubled_text)
    quote(${text} "${${text}}")
  endforeach()
  string(CONFIGURE "${TEMPLATE}" text @ONLY)
  file(WRITE "${HEADER}" "${text}")
endfunction()

# ==================================================================================================
# The script
# ==================================================================================================

function(get_module result sources)
  if(NOT EXISTS "${SOURCE}")
    message(FATAL_ERROR "${SOURCE} does not exist")
  endif()
  if(SOURCE MATCHES "\\.spv$")
    read_words(words "${SOURCE}")
  else()
    if(NOT GLSLANG)
      _vksquare_find_glslang()
      set(GLSLANG "${VKSQUARE_GLSLANG}")
    endif()
    if("${ENTRY_POINT}" STREQUAL "")
      set(ENTRY_POINT main)
    endif()
    compile("${sources}" "${HEADER}.spv")
    read_words(words "${HEADER}.spv")
    file(REMOVE "${HEADER}.spv")
  endif()
  set(${result} "${words}" PARENT_SCOPE)
endfunction()

# A header that was once made by hand beside the C source wins over ours, and hides every edit.
function(warn_of_rivals)
  get_filename_component(name "${HEADER}" NAME)
  get_filename_component(folders "${SOURCE}" DIRECTORY) # all that a script can know of
  if(is_run_by_function)
    file(READ "${HEADER}.rivals" folders)
  endif()
  file(READ "${HEADER}" ours)
  foreach(folder IN LISTS folders)
    if(EXISTS "${folder}/${name}")
      file(READ "${folder}/${name}" theirs)
      if(NOT theirs STREQUAL ours)
        warn(" ${folder}/${name} differs from the header that the build makes from the "
             "shader, and hides it from any source that finds it first. Delete it.")
      endif()
    endif()
  endforeach()
endfunction()

set(source_as_given "${SOURCE}")
set(header_as_given "${HEADER}")
get_filename_component(SOURCE "${SOURCE}" ABSOLUTE)
get_filename_component(HEADER "${HEADER}" ABSOLUTE)
get_filename_component(header_folder "${HEADER}" DIRECTORY)
file(MAKE_DIRECTORY "${header_folder}")
if(EXISTS "${HEADER}.rivals") # which vksquare_add_shader writes
  set(is_run_by_function ON)
endif()
_vksquare_make_includes_absolute(OPTIONS ${OPTIONS})
file(REMOVE "${HEADER}.warned")
_vksquare_find_sources(sources "${SOURCE}" "${OPTIONS}")
get_module(words "${sources}")

string(SUBSTRING "${words}" 11 10 version)
math(EXPR spirv_minor "(${version} >> 8) & 255")
name_opcodes()
split_instructions(module "${words}")
string(REPLACE "\n0x00050036," ";" functions "${module}") # at each OpFunction
list(POP_FRONT functions declarations)

read_entry_point("${declarations}")
read_decorations("${declarations}")
read_declarations("${declarations}")
find_capabilities("${declarations}")

gather_code(code "${functions}")
read_uses("${code}")

find_variables()
find_unannounced_needs("${code}")
find_workgroup("${declarations}")
find_coverage()
find_binding_misfits()
judge_doubled_bindings()
find_other_misfits()

write_header("${words}")
if(DEFINED DEPFILE) # only now: after a failure, the last one must go on saying what is out of date
  write_depfile("${header_as_given}" "${source_as_given}" "${sources}")
endif()
warn_of_rivals()
