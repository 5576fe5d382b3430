# Compiles a compute shader at build time, and embeds it in a C header with what it needs to run.
# SPDX-License-Identifier: MIT-0
#
#   vksquare_add_shader(<target> <source> [NAME <name>] [ENTRY_POINT <function>]
#                       [DEFINES <macro>[=<value>]...] [OPTIONS <glslang option>...])
#
# For saxpy.comp, saxpy.hlsl or a ready saxpy.spv, the target can then include "saxpy.spv.h". That
# defines SAXPY_SHADER, an initialiser for the GpuShader of main.c.
#
# Vulkan never compares a shader with what the host gives it, so we read the compiled module: its
# bindings, push constants, workgroup, shared memory and capabilities. The build only writes these
# down. It is gpu_open, or kernels.h, that refuses a shader which does not fit.
#
# Included, this file defines the function, which is part 1. The build then runs it as a script:
#
#   2. compile -> 3. split into instructions -> 4. declarations -> 5. uses -> 6. facts -> 7. header
#
# To run it by hand: cmake -DSOURCE=saxpy.comp -DHEADER=saxpy.spv.h -P embed.cmake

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
                        "(Fedora, Arch, Homebrew) or the Vulkan SDK.")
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

function(write_depfile sources)
  set(paths "${HEADER}:" ${sources})
  list(TRANSFORM paths REPLACE "([ #])" "\\\\\\1")
  list(TRANSFORM paths REPLACE "\\$" "$$")
  list(JOIN paths " " rule)
  file(WRITE "${DEPFILE}" "${rule}\n")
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
  if(failed)
    string(REPLACE "${output}.sources/" "" messages "${messages}")
    message(NOTICE "${messages}")
    message(FATAL_ERROR "glslang could not compile ${SOURCE}")
  endif()
  # For an HLSL entry point that does not exist, glslang only warns, and writes an empty shader.
  if(messages MATCHES "Entry point not found")
    message(FATAL_ERROR "${SOURCE} has no function ${ENTRY_POINT}: name it with ENTRY_POINT")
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
    SpecConstantTrue=48 SpecConstantFalse=49 SpecConstant=50 SpecConstantComposite=51
    SpecConstantOp=52 FunctionCall=57 Variable=59 ImageTexelPointer=60 Load=61 Store=62
    CopyMemory=63 AccessChain=65 InBoundsAccessChain=66 ArrayLength=68 Decorate=71
    MemberDecorate=72 CopyObject=83 AtomicLoad=227 AtomicStore=228 ExecutionModeId=331)

# For the families that are too large to name: patterns for an opcode's four hex digits.
set(opcode_AtomicChange "00e[5-9a-f]|00f[0-2]|15e[ef]|1793") # 229 to 242, and those for floats
set(opcode_GroupNonUniform "014[d-f]|015.|016[0-9a-e]")      # 333 to 366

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
# takes all the rest, and we cut that one off by hand.
function(split_instructions result words)
  set(pattern "")
  foreach(count RANGE 1 32)
    math(EXPR digits "0x10000 + ${count}" OUTPUT_FORMAT HEXADECIMAL)
    string(SUBSTRING "${digits}" 3 4 digits)
    math(EXPR dots "11 * ${count} - 6")
    string(REPEAT . ${dots} dots)
    string(APPEND pattern "0x${digits}${dots}|")
  endforeach()
  string(SUBSTRING "${words}" 55 -1 rest)
  set(module "")
  while(NOT rest STREQUAL "")
    string(REGEX MATCHALL "${pattern}.+" instructions "${rest}")
    list(POP_BACK instructions rest)
    string(SUBSTRING "${rest}" 0 6 count)
    math(EXPR length "11 * ${count}")
    string(LENGTH "${rest}" left)
    if(length EQUAL 0 OR length GREATER left)
      message(FATAL_ERROR "${SOURCE} is cut short, or damaged")
    endif()
    string(SUBSTRING "${rest}" 0 ${length} last)
    string(SUBSTRING "${rest}" ${length} -1 rest)
    list(APPEND instructions "${last}")
    string(REPLACE ";" "\n" instructions "${instructions}")
    string(APPEND module "\n${instructions}")
  endwhile()
  if(NOT last STREQUAL "0x00010038,") # OpFunctionEnd
    message(FATAL_ERROR "${SOURCE} is cut short, or damaged")
  endif()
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

# The host may change a specialisation constant, and with it the workgroup or an array's length. So
# each constant gets a `formula`, in C, as well as a default `value`.
function(read_constant instruction)
  take("${instruction}" type id)
  if(op MATCHES Composite)
    note(parts_${id} "${rest}")
    if(BuiltIn_${id} EQUAL 25) # WorkgroupSize
      note(workgroup_parts "${rest}")
    endif()
    return()
  elseif(op MATCHES True)
    set(rest 1)
  elseif(op MATCHES False)
    set(rest 0)
  endif()
  list(GET rest 0 word)
  note_number(value_${id} ${word})
  if(DEFINED SpecId_${id})
    note(formula_${id} "vksquare_constant(constants, ${SpecId_${id}}, ${value_${id}}U)")
    note(constant_type_${SpecId_${id}} ${type})
    add_to(constant_ids ${SpecId_${id}})
  else()
    note(formula_${id} "${value_${id}}U")
  endif()
endfunction()

function(note_operation id operation a b c)
  if(NOT DEFINED formula_${a} OR (NOT b STREQUAL "" AND NOT DEFINED formula_${b}))
    note(formula_${id} 1U) # made from something unknown: count the least that a length can be
  elseif(operation EQUAL 169) # Select
    note(formula_${id} "(${formula_${a}} ? ${formula_${b}} : ${formula_${c}})")
  elseif(NOT b STREQUAL "")
    note(formula_${id} "vksquare_operate(${operation}, ${formula_${a}}, ${formula_${b}})")
  else()
    note(formula_${id} "vksquare_operate(${operation}, ${formula_${a}}, 0)")
  endif()
endfunction()

# A constant that is worked out from others, such as the length in `shared float tile[WIDTH + 2]`.
function(read_constant_operation instruction)
  take("${instruction}" type id operation a b)
  math(EXPR operation "${operation}")
  if(operation EQUAL 113) # UConvert, which glslang writes even where it is not allowed
    add_need(never "SPIR-V 1.4, to change an unsigned constant's width: declare it in that width")
  endif()
  set(pool ${parts_${a}} ${parts_${b}})
  if(NOT DEFINED parts_${a})
    note_operation(${id} ${operation} ${a} "${b}" "${rest}")
  elseif(operation EQUAL 81) # CompositeExtract, as in gl_WorkGroupSize.x
    math(EXPR index "${b}")
    list(GET pool ${index} part)
    note_operation(${id} ${operation} ${part} "" "")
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
      note_operation(${id}_${index} ${operation} ${part} "${other}" "${third}")
      list(APPEND parts ${id}_${index})
    endforeach()
    note(parts_${id} "${parts}")
  endif()
endfunction()

# Every type that holds data has these noted:
#   size, align        in a buffer: the bytes up to the end of its data, and its std430 alignment
#   c_size, c_align    the same for the C type that a programmer would pair with it
#   shared             a formula for its size in shared memory, which is at most that of std430
#   traits             `gaps` if it has padding that the C type lacks, and `padded` if those are in
#                      an array; `not_std430` and `not_std140` if it is packed more tightly than that
function(note_layout id size align c_size c_align shared)
  foreach(fact size align c_size c_align)
    note_number(${fact}_${id} "${${fact}}")
  endforeach()
  note(shared_${id} "${shared}")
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
  note_layout(${id} ${bytes} ${bytes} ${bytes} ${bytes} ${bytes})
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
  note_layout(${id} ${size} "${align}" "${count} * ${c_size_${part}}" ${c_align_${part}} ${size})
endfunction()

# add_trait(<type> <trait> <expression>): if the expression is not zero.
function(add_trait id trait expression)
  math(EXPR value "${expression}")
  if(NOT value EQUAL 0)
    add_to(traits_${id} ${trait})
  endif()
endfunction()

# An array is `open` if the module does not fix its length. Its size is then that of one entry.
function(read_array_type id entry length)
  note(entry_${id} ${entry})
  if(NOT DEFINED size_${entry})
    return() # an array of images
  endif()
  set(count 1)
  if(DEFINED value_${length} AND NOT DEFINED SpecId_${length})
    set(count ${value_${length}})
  else()
    note(open_${id} ON)
  endif()
  set(stride ${c_size_${entry}})
  note(traits_${id} "${traits_${entry}}")
  if(DEFINED ArrayStride_${id})
    set(stride ${ArrayStride_${id}})
    add_to(strides ${stride})
    add_trait(${id} not_std430 "${stride} % ${align_${entry}}")
    add_trait(${id} not_std140 "${stride} % 16")
    if(NOT stride EQUAL c_size_${entry} OR gaps IN_LIST traits_${entry})
      add_to(traits_${id} "padded ${stride} ${c_size_${entry}}")
    endif()
  endif()
  note_layout(${id} "(${count} - 1) * ${stride} + ${size_${entry}}" ${align_${entry}}
              "${count} * ${c_size_${entry}}" ${c_align_${entry}}
              "${formula_${length}} * vksquare_round_up(${shared_${entry}}, ${align_${entry}})")
endfunction()

# Notes where the member ends, and how its offset compares with the layout rules and with C's.
function(read_member id index type c_offset)
  set(offset ${Offset_${id}_${index}})
  set(size ${size_${type}})
  if(DEFINED rows_${type} AND DEFINED MatrixStride_${id}_${index})
    set(lines ${count_${type}})
    if(RowMajor_${id}_${index})
      set(lines ${rows_${type}})
    endif()
    math(EXPR size "${lines} * ${MatrixStride_${id}_${index}}")
    add_trait(${id} gaps "${size} - ${c_size_${type}}")
    add_trait(${id} not_std140 "${MatrixStride_${id}_${index}} % 16")
    if(MatrixStride_${id}_${index} MATCHES "^(6|12|24)$") # lines of three, with no gap after them
      add_to(traits_${id} not_std430)
    endif()
  endif()
  note_number(end_${id}_${index} "${offset} + ${size}")
  add_trait(${id} gaps "${offset} - ${c_offset}")
  if(offset GREATER_EQUAL gap_start_${id} AND offset LESS gap_end_${id})
    add_to(traits_${id} not_std430)
  endif()
  if(NOT DEFINED scalar_${type} OR DEFINED rows_${type})
    add_trait(${id} not_std430 "${offset} % ${align_${type}}")
    add_trait(${id} not_std140 "${offset} % 16")
    # Nothing may start in the padding at the end of a struct, an array or a matrix.
    note(gap_start_${id} ${end_${id}_${index}})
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

function(read_struct_type id members)
  note(members_${id} "${members}")
  foreach(fact index size c_size shared)
    set(${fact} 0)
  endforeach()
  set(align 1)
  set(c_align 1)
  foreach(type IN LISTS members)
    if(NOT DEFINED size_${type})
      return() # it holds an image
    endif()
    math(EXPR c_size "(${c_size} + ${c_align_${type}} - 1) / ${c_align_${type}} * ${c_align_${type}}")
    if(DEFINED Offset_${id}_${index})
      read_member(${id} ${index} ${type} ${c_size})
      raise(size ${end_${id}_${index}})
    endif()
    foreach(trait IN LISTS traits_${type})
      add_to(traits_${id} "${trait}")
    endforeach()
    math(EXPR c_size "${c_size} + ${c_size_${type}}")
    set(shared "vksquare_round_up(${shared}, ${align_${type}}) + ${shared_${type}}")
    raise(align ${align_${type}})
    raise(c_align ${c_align_${type}})
    math(EXPR index "${index} + 1")
  endforeach()
  note_layout(${id} ${size} ${align} "(${c_size} + ${c_align} - 1) / ${c_align} * ${c_align}"
              ${c_align} "${shared}")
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
      note_layout(${id} 8 8 8 8 8)
    elseif(op STREQUAL Variable)
      list(POP_FRONT rest variable class initialiser)
      note(type_${variable} ${target_${id}})
      note_number(class_${variable} ${class})
      note(initialiser_${variable} "${initialiser}")
      note(root_${variable} ${variable})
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

# An access chain points into a variable, its `root`. The first index says which `part` is meant.
# These loops are the ones that grow with the shader, so they pick out words by their position.
function(follow_pointers code)
  find(instructions "${code}" AccessChain InBoundsAccessChain CopyObject)
  foreach(instruction IN LISTS instructions)
    string(SUBSTRING "${instruction}" 34 10 base)
    if(DEFINED root_${base})
      string(SUBSTRING "${instruction}" 23 10 id)
      string(SUBSTRING "${instruction}" 45 10 index)
      set(root_${id} ${root_${base}} CACHE INTERNAL "")
      if(DEFINED part_${base})
        set(part_${id} "${part_${base}}" CACHE INTERNAL "")
      elseif(DEFINED value_${index})
        set(part_${id} "${value_${index}}" CACHE INTERNAL "")
      elseif(NOT index STREQUAL "")
        set(part_${id} all CACHE INTERNAL "")
      endif()
    endif()
  endforeach()
endfunction()

# Adds each part that these pointers reach to `used_<variable>`, or to `written_<variable>`.
function(note_accesses kind pointers)
  list(REMOVE_DUPLICATES pointers)
  foreach(pointer IN LISTS pointers)
    if(NOT DEFINED root_${pointer})
      continue()
    elseif(NOT DEFINED part_${pointer})
      add_to(${kind}_${root_${pointer}} all)
    elseif(NOT "${part_${pointer}}" IN_LIST ${kind}_${root_${pointer}})
      add_to(${kind}_${root_${pointer}} ${part_${pointer}})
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

function(read_uses code)
  follow_pointers("${code}")
  find_operands(loaded "${code}" 3 Load AtomicLoad ArrayLength)
  find_operands(chains "${code}" 2 AccessChain InBoundsAccessChain)
  find_operands(copied "${code}" 2 CopyMemory)
  find_operands(stored "${code}" 1 Store AtomicStore CopyMemory)
  find_operands(changed "${code}" 3 AtomicChange ImageTexelPointer)

  # A function may do anything with a pointer that it is given.
  find(calls "${code}" FunctionCall)
  find(builtins "${code}" ExtInst)
  string(REPEAT "..........." 4 four_words)
  list(TRANSFORM calls REPLACE "\n${four_words}" "")
  list(TRANSFORM builtins REPLACE "\n${four_words}..........." "")
  string(REGEX MATCHALL "0x........" arguments "${calls};${builtins}")
  note_accesses(written "${stored};${changed};${arguments}")
  note_accesses(used "${chains};${loaded};${copied};${stored};${changed};${arguments}")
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

# add_need(<bit of `capabilities` that meets it, or "never"> <words that follow "the shader needs">)
function(add_need bit text)
  if(bit STREQUAL never)
    add_to(needs "0 ${text}")
  else()
    math(EXPR mask "1 << ${bit}" OUTPUT_FORMAT HEXADECIMAL)
    add_to(needs "${mask} ${text}")
  endif()
endfunction()

# The bits are those of main.c's GPU_FLOAT64 and the like, and from 19 those that kernels.h adds.
set(SWITCHED_ON 61=0:GroupNonUniform 62=1:GroupNonUniformVote 63=2:GroupNonUniformArithmetic
    64=3:GroupNonUniformBallot 65=4:GroupNonUniformShuffle 66=5:GroupNonUniformShuffleRelative
    67=6:GroupNonUniformClustered 68=7:GroupNonUniformQuad 10=16:Float64 11=17:Int64)
set(NARROW_TYPES 22=19:Int16 9=20:Float16 39=21:Int8 4433=22:StorageBuffer16BitAccess
    4434=23:UniformAndStorageBuffer16BitAccess 4435=24:StoragePushConstant16
    4448=25:StorageBuffer8BitAccess 4449=26:UniformAndStorageBuffer8BitAccess
    4450=27:StoragePushConstant8)
set(BIT_PRINTF 18)
set(BIT_SCALAR_LAYOUT 28)
set(BIT_SUBGROUP_TYPES 29)
set(BY_KERNELS_H "gpu_open leaves it off, and kernels.h switches it on if the device has it")

# What every Vulkan 1.1 device has, and the names of the others that a compute shader may ask for.
set(ALWAYS_ON 0 1 40 43 44 46 47 49 50 51 4437)
set(CORE_EXTENSIONS storage_buffer_storage_class variable_pointers 16bit_storage 8bit_storage
    device_group multiview shader_draw_parameters) # or the capability that comes with it decides
set(LEFT_OFF 4=Addresses 5=Linkage 6=Kernel 12=Int64Atomics 25=ImageGatherExtended
    27=StorageImageMultisample 28=UniformBufferArrayDynamicIndexing
    29=SampledImageArrayDynamicIndexing 30=StorageBufferArrayDynamicIndexing
    31=StorageImageArrayDynamicIndexing 34=ImageCubeArray 41=SparseResidency 42=MinLod
    45=SampledCubeArray 48=ImageMSArray 55=StorageImageReadWithoutFormat
    56=StorageImageWriteWithoutFormat 4423=SubgroupBallotKHR 4428=WorkgroupMemoryExplicitLayoutKHR
    4431=SubgroupVoteKHR 4436=StorageInputOutput16 4441=VariablePointersStorageBuffer
    4442=VariablePointers 4464=DenormPreserve 4465=DenormFlushToZero 4466=SignedZeroInfNanPreserve
    4467=RoundingModeRTE 4468=RoundingModeRTZ 4472=RayQueryKHR 5016=Int64ImageEXT
    5055=ShaderClockKHR 5297=GroupNonUniformPartitioned 5301=ShaderNonUniform
    5302=RuntimeDescriptorArray 5345=VulkanMemoryModel 5346=VulkanMemoryModelDeviceScope
    5347=PhysicalStorageBufferAddresses 5357=CooperativeMatrixNV 5612=AtomicFloat32MinMaxEXT
    5613=AtomicFloat64MinMaxEXT 5616=AtomicFloat16MinMaxEXT 6016=DotProductInputAll
    6017=DotProductInput4x8Bit 6018=DotProductInput4x8BitPacked 6019=DotProduct
    6022=CooperativeMatrixKHR 6026=GroupNonUniformRotateKHR 6033=AtomicFloat32AddEXT
    6034=AtomicFloat64AddEXT 6095=AtomicFloat16AddEXT)

function(need_left_off what)
  add_need(never "${what}, which vksquare does not switch on: do without it")
endfunction()

# A module names its extensions, and the sets of built-in functions that it imports.
function(find_extensions declarations)
  find(instructions "${declarations}" Extension ExtInstImport)
  foreach(instruction IN LISTS instructions)
    take("${instruction}")
    if(op STREQUAL ExtInstImport)
      list(POP_FRONT rest)
    endif()
    decode_string(name "${rest}")
    string(REPLACE SPV_KHR_ "" short "${name}")
    if(short STREQUAL non_semantic_info)
      add_need(${BIT_PRINTF} "${name} (for debugPrintfEXT), which the device lacks")
    elseif(name MATCHES "^SPV_" AND NOT short IN_LIST CORE_EXTENSIONS)
      need_left_off(${name})
    endif()
  endforeach()
endfunction()

# A capability that is newer than the tables is named by the extension that comes with it.
function(find_capabilities declarations)
  find(instructions "${declarations}" Capability)
  set(unnamed "")
  foreach(instruction IN LISTS instructions)
    take("${instruction}")
    math(EXPR number "${rest}")
    if(";${SWITCHED_ON}" MATCHES ";${number}=([0-9]+):([^;]+)")
      add_need(${CMAKE_MATCH_1} "${CMAKE_MATCH_2}, which the device lacks")
    elseif(";${NARROW_TYPES}" MATCHES ";${number}=([0-9]+):([^;]+)")
      add_need(${CMAKE_MATCH_1} "${CMAKE_MATCH_2}, for a type that is not 32-bit: ${BY_KERNELS_H}")
    elseif(";${LEFT_OFF}" MATCHES ";${number}=([^;]+)")
      need_left_off(${CMAKE_MATCH_1})
    elseif(NOT number IN_LIST ALWAYS_ON)
      list(APPEND unnamed ${number})
    endif()
  endforeach()
  find_extensions("${declarations}")
  foreach(number IN LISTS unnamed)
    need_left_off("SPIR-V capability ${number}")
  endforeach()
endfunction()

# Two needs that no capability announces.
function(find_unannounced_needs words code)
  string(SUBSTRING "${words}" 11 10 version)
  math(EXPR minor "(${version} >> 8) & 255")
  if(minor GREATER 3)
    add_need(never "SPIR-V 1.${minor}, but Vulkan 1.1 takes at most 1.3: compile it for Vulkan 1.1")
  endif()
  find(instructions "${code}" GroupNonUniform)
  foreach(instruction IN LISTS instructions)
    take("${instruction}" type)
    if(c_align_${type} LESS 4 OR (c_align_${type} EQUAL 8 AND scalar_${type} MATCHES int))
      add_need(${BIT_SUBGROUP_TYPES} "shaderSubgroupExtendedTypes: ${BY_KERNELS_H}")
    endif()
  endforeach()
endfunction()

function(check_layout variable kind)
  name_of(name ${variable})
  set(traits "${traits_${type_${variable}}}")
  if(not_std430 IN_LIST traits OR (kind STREQUAL uniform AND not_std140 IN_LIST traits))
    add_need(${BIT_SCALAR_LAYOUT} "scalarBlockLayout, for the layout of ${name}: ${BY_KERNELS_H}")
  endif()
  if(traits MATCHES "padded ([0-9]+) ([0-9]+)")
    message(WARNING "${SOURCE}: in ${name}, each entry takes ${CMAKE_MATCH_1} bytes, with padding "
            "that a C array of ${CMAKE_MATCH_2}-byte entries would not have. Use vec4 in place of "
            "vec3, std430 in place of std140, or members that fill the gaps; or pad the C side.")
  endif()
endfunction()

# What a buffer must hold: the whole block, or what comes before its open array and whole entries.
function(note_buffer_size binding type)
  list(LENGTH members_${type} count)
  set(rule "${size_${type}}U, 0")
  if(count GREATER 0)
    math(EXPR index "${count} - 1")
    list(GET members_${type} ${index} last)
    if(open_${last})
      set(rule "${Offset_${type}_${index}}U, ${ArrayStride_${last}}")
    endif()
  endif()
  add_to(size_rules_${binding} "${rule}")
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

# Neither gpu_open nor kernels.h can bind this.
function(add_unbindable problem cure)
  add_need(never "${problem}: ${cure}")
  add_to(misfits "It needs ${problem}: ${cure}")
endfunction()

function(find_binding variable)
  set(binding ${Binding_${variable}})
  name_of(name ${variable})
  classify(${variable})
  set(place "binding ${binding}")
  if(DescriptorSet_${variable} GREATER 0)
    set(place "set ${DescriptorSet_${variable}}, binding ${binding}")
    add_unbindable("descriptor set ${DescriptorSet_${variable}}, for ${name}"
                   "only set 0 is bound, so move it there")
  elseif(kind STREQUAL other)
    add_unbindable("${what}, ${name} at ${place}" "only single buffers are bound, so use those")
  elseif(binding GREATER 1023)
    add_unbindable("${place}, for ${name}" "number the bindings from 0")
  elseif(DEFINED kind_${binding} AND NOT kind_${binding} STREQUAL kind)
    add_unbindable("${place} as both a uniform block and a buffer" "give each its own number")
  else()
    if(DEFINED kind_${binding})
      add_to(doubled ${binding})
    endif()
    note(kind_${binding} ${kind})
    add_to(roles_${binding} "${what}")
    note_buffer_size(${binding} ${type_${variable}})
    check_layout(${variable} ${kind})
  endif()
  math(EXPR order "100000 + ${binding}")
  add_to(summary "${order} ${place} (${name}, ${what})")
endfunction()

# push_size is what the shader declares, and push_used where the last member that it reads ends.
function(find_push_constants variable)
  set(type ${type_${variable}})
  set(used 0)
  foreach(member IN LISTS used_${variable})
    if(member STREQUAL all)
      raise(used ${size_${type}})
    else()
      raise(used ${end_${type}_${member}})
    endif()
  endforeach()
  note_number(push_size "(${size_${type}} + 3) / 4 * 4")
  note_number(push_used "(${used} + 3) / 4 * 4")
  check_layout(${variable} push)
  if(Offset_${type}_0 EQUAL 0 AND ";${used_${variable}};" MATCHES ";(0|all);")
    while(DEFINED members_${type} OR DEFINED entry_${type}) # down to the very first scalar
      set(inner ${members_${type}} ${entry_${type}})
      list(GET inner 0 type)
    endwhile()
    note(first_pushed "${scalar_${type}}")
  endif()
endfunction()

function(find_variables)
  note(push_size 0)
  note(push_used 0)
  set(shared 0)
  set(last_declared -1)
  foreach(variable IN LISTS variables)
    set(type ${type_${variable}})
    if(Binding_${variable} LESS 1024 AND NOT DescriptorSet_${variable} GREATER 0)
      raise(last_declared ${Binding_${variable}})
    endif()
    if(NOT DEFINED used_${variable})
      continue()
    elseif(DEFINED Binding_${variable})
      find_binding(${variable})
    elseif(class_${variable} EQUAL 9) # PushConstant
      find_push_constants(${variable})
    elseif(class_${variable} EQUAL 4) # Workgroup
      set(shared "vksquare_round_up(${shared}, ${align_${type}}) + ${shared_${type}}")
      if(initialiser_${variable})
        need_left_off(shaderZeroInitializeWorkgroupMemory)
      endif()
    elseif(BuiltIn_${variable} MATCHES "^2[678]$" AND used_${variable} MATCHES "[12]|all")
      note(reads_y_or_z ON) # of WorkgroupId, LocalInvocationId or GlobalInvocationId
    endif()
  endforeach()
  note(shared_formula "${shared}")
  note(last_declared ${last_declared})
endfunction()

# The size stands in an execution mode, unless a constant is marked as the WorkgroupSize.
function(find_workgroup declarations)
  set(parts "${workgroup_parts}")
  find(instructions "${declarations}" ExecutionMode ExecutionModeId)
  foreach(instruction IN LISTS instructions)
    take("${instruction}" function mode)
    if(NOT function STREQUAL entry_function)
      continue()
    elseif(mode STREQUAL 0x00000026)
      need_left_off("LocalSizeId, a part of Vulkan 1.3")
    elseif(mode STREQUAL 0x00000011 AND NOT parts) # LocalSize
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
    endif()
    if(DEFINED value_${part})
      note(workgroup_${axis} ${value_${part}})
    endif()
  endforeach()
endfunction()

# The two numbers from which gpu_run works out how many workgroups to start.
function(find_coverage)
  set(size ${workgroup_x})
  if(workgroup_id_x STREQUAL 0 AND "${size} ${workgroup_y} ${workgroup_z}" STREQUAL "1 1 1")
    set(size 128) # left to the host: the most that every device allows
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

# gpu_open binds storage buffers: the inputs, and then one output. Sets `output` to that binding.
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
      add_to(misfits "Binding ${binding} is not a storage buffer: declare it as a readonly buffer, \
pass its values as params, or use kernels.h")
    endif()
    set(output ${binding})
  endforeach()
  note(output ${output})

  # Two views of one buffer are a fair trick. It is a slip if a number has been skipped, or if the
  # shader writes through one and only reads through the other.
  list(POP_FRONT skipped first_skipped)
  foreach(binding IN LISTS doubled)
    if(first_skipped LESS output OR roles_${binding} MATCHES ";")
      add_to(misfits "Binding ${binding} is declared twice: give each buffer its own number")
    endif()
  endforeach()
  if(NOT written IN_LIST roles_${output})
    add_to(misfits "Its output is read-only or missing: the buffer that it writes must be the last \
binding, number input_count")
  endif()
endfunction()

function(find_other_misfits)
  set(shape "${workgroup_x} x ${workgroup_y} x ${workgroup_z}")
  if(workgroup_y GREATER 1 OR workgroup_z GREATER 1)
    add_to(misfits "Its workgroup, ${shape}, is not one-dimensional as gpu_run is: use kernels.h")
  elseif(reads_y_or_z AND NOT "${workgroup_id_y}${workgroup_id_z}" STREQUAL "")
    add_to(misfits "It leaves its workgroup's y or z open and reads those ids, so it is not \
one-dimensional as gpu_run is: use kernels.h")
  endif()
  if(DEFINED constant_type_0 AND NOT workgroup_id_x STREQUAL 0)
    add_to(misfits "It has a use of its own for constant_id 0, which gpu_open sets to the workgroup \
size: take another id, or use kernels.h")
  endif()
  if(first_pushed STREQUAL float)
    add_to(misfits "Its push constants start with a float, where gpu_run puts the count: declare \
`uint count` first, or use kernels.h")
  endif()
endfunction()

# ==================================================================================================
# 7. The header: the facts as C. Those that depend on the caller's values become small functions.
# ==================================================================================================

set(HELPERS [[
#ifndef VKSQUARE_SHADER_HELPERS
#define VKSQUARE_SHADER_HELPERS
static inline uint64_t vksquare_round_up(uint64_t size, uint64_t step) {
    return (size + step - 1) / step * step;
}

// At least `head` bytes, and after them whole entries if the block ends in an open array.
static inline uint64_t vksquare_fit(uint64_t size, uint64_t head, uint64_t entry) {
    if (size <= head)
        return head;
    return entry ? head + vksquare_round_up(size - head, entry) : size;
}

// What the host passes for a specialisation constant, or else its default.
static inline uint32_t vksquare_constant(const VkSpecializationInfo *constants, uint32_t id,
                                         uint32_t value) {
    for (uint32_t i = 0; i < constants->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
        if (entry->constantID == id && entry->size >= sizeof value)
            memcpy(&value, (const char *)constants->pData + entry->offset, sizeof value);
    }
    return value;
}

// SPIR-V's arithmetic on constants, by opcode.
static inline uint32_t vksquare_operate(uint32_t opcode, uint32_t a, uint32_t b) {
    const int64_t x = (int32_t)a;
    const int64_t y = (int32_t)b;
    switch (opcode) {
    case 126: return 0U - a;
    case 128: return a + b;
    case 130: return a - b;
    case 132: return a * b;
    case 134: return b ? a / b : 0;
    case 135: return b ? (uint32_t)(x / y) : 0;
    case 137: return b ? a % b : 0;
    case 138: return b ? (uint32_t)(x % y) : 0;
    case 139: return b ? (uint32_t)((x % y + y) % y) : 0;
    case 164: case 170: return a == b;
    case 165: case 171: return a != b;
    case 166: case 197: return a | b;
    case 167: case 199: return a & b;
    case 168: return !a;
    case 172: return a > b;
    case 173: return x > y;
    case 174: return a >= b;
    case 175: return x >= y;
    case 176: return a < b;
    case 177: return x < y;
    case 178: return a <= b;
    case 179: return x <= y;
    case 194: return a >> (b & 31);
    case 195: return (uint32_t)((uint64_t)x >> (b & 31));
    case 196: return a << (b & 31);
    case 198: return a ^ b;
    case 200: return ~a;
    default: return a; // conversions, and a part taken out of a vector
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

# The body of GpuShader.misfit. Its strings follow "the config has ..., but".
function(write_misfit result)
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
  if(misfits)
    list(GET misfits 0 misfit)
    set(${result} "    return \"the shader uses ${summary}. ${misfit}\";\n" PARENT_SCOPE)
    return()
  endif()
  set(cure "Set input_count to ${output}, or number the bindings to match")
  if(output GREATER 3)
    set(cure "For more than four buffers, use kernels.h")
  elseif(output EQUAL 0)
    set(cure "Write to a second buffer, or use kernels.h to work in place")
  endif()
  set(body "    if (input_count != ${output})
        return \"the shader uses ${summary}. The output must be binding input_count. ${cure}\";\n")
  if(push_used GREATER 4)
    math(EXPR params "${push_used} - 4")
    string(APPEND body "    if (params_size < ${params})
        return \"the shader reads ${push_used} bytes of push constants: 4 of count and ${params} of \
params. Pass them all, and mind that GLSL aligns vectors: a vec2 to 8 bytes, a vec3 or vec4 to 16\";
")
  endif()
  set(${result} "${body}    return NULL;\n" PARENT_SCOPE)
endfunction()

function(write_unmet_need result)
  set(body "")
  foreach(need IN LISTS needs)
    string(REGEX MATCH "([^ ]+) (.*)" need "${need}")
    if(CMAKE_MATCH_1 STREQUAL 0)
      set(${result} "    return \"${CMAKE_MATCH_2}\";\n" PARENT_SCOPE)
      return()
    endif()
    string(APPEND body "    if (!(capabilities & ${CMAKE_MATCH_1}U))
        return \"${CMAKE_MATCH_2}\";\n")
  endforeach()
  set(${result} "${body}    return NULL;\n" PARENT_SCOPE)
endfunction()

# The rows of GpuShader.bindings, one for each number that is declared, and the body of
# GpuShader.whole_entries. A binding that is not used has no descriptor. The last row is a spare,
# because C has no empty arrays.
function(write_bindings rows_result sizes_result)
  set(rows "")
  set(sizes "")
  math(EXPR spare "${last_declared} + 1")
  foreach(binding RANGE ${spare})
    set(descriptor "STORAGE_BUFFER, 0")
    if(DEFINED kind_${binding})
      string(TOUPPER "${kind_${binding}}_BUFFER, 1" descriptor)
    endif()
    string(APPEND rows
           "    {${binding}, VK_DESCRIPTOR_TYPE_${descriptor}, VK_SHADER_STAGE_COMPUTE_BIT, NULL},\n")
    foreach(rule IN LISTS size_rules_${binding})
      string(APPEND sizes "    if (binding == ${binding} && fit < vksquare_fit(size, ${rule}))
        fit = vksquare_fit(size, ${rule});\n")
    endforeach()
  endforeach()
  set(${rows_result} "${rows}" PARENT_SCOPE)
  set(${sizes_result} "    uint64_t fit = size;\n${sizes}    return fit;\n" PARENT_SCOPE)
endfunction()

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

# my-k.comp and my_k.comp both give MY_K_SHADER. The guard is by file, so that the clash is seen.
set(TEMPLATE [[
// Written by vksquare_add_shader. Edit the shader, not this file.
#ifndef VKSQUARE_SHADER_@hash@
#define VKSQUARE_SHADER_@hash@
#ifdef @NAME@_SHADER
#error "@file@ and another shader both define @NAME@_SHADER: give one a NAME in vksquare_add_shader"
#endif
#include <stdint.h>
#include <string.h>
#include <vulkan/vulkan.h>

@HELPERS@
static const uint32_t @name@_spirv[] = {
@lines@
};

static inline const char *@prefix@_misfit(uint32_t input_count, uint32_t params_size) {
    (void)input_count, (void)params_size;
@misfit@}

static inline const char *@prefix@_unmet_need(uint32_t capabilities) {
    (void)capabilities;
@unmet_need@}

static inline uint64_t @prefix@_whole_entries(uint32_t binding, uint64_t size) {
    (void)binding;
@whole_entries@}

static inline uint64_t @prefix@_measure(const VkSpecializationInfo *constants, uint32_t workgroup[3]) {
    (void)constants;
    workgroup[0] = @workgroup_formula_x@;
    workgroup[1] = @workgroup_formula_y@;
    workgroup[2] = @workgroup_formula_z@;
    return @shared_formula@;
}

static const VkDescriptorSetLayoutBinding @prefix@_rows[] = {
@rows@};
static const VkDescriptorSetLayoutCreateInfo @prefix@_bindings = {
    VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL, 0, @binding_count@, @prefix@_rows};

static inline size_t @prefix@_encode_constant(uint32_t id, double value, void *bytes) {
    (void)id, (void)value, (void)bytes;
@encode_constant@}

#define @NAME@_SHADER { \
    .spirv = @name@_spirv, \
    .spirv_size = sizeof @name@_spirv, \
    .entry_point = "@entry_name@", \
    .workgroup_size = @workgroup_size@, \
    .elements_per_invocation = @elements@, \
    .push_size = @push_size@, \
    .misfit = @prefix@_misfit, \
    .unmet_need = @prefix@_unmet_need, \
    .whole_entries = @prefix@_whole_entries, \
    .measure = @prefix@_measure, \
    .bindings = &@prefix@_bindings, \
    .encode_constant = @prefix@_encode_constant, \
}
#endif
]])

function(write_header words)
  get_filename_component(file "${HEADER}" NAME)
  string(MD5 hash "${file}")
  string(REGEX REPLACE "\\.spv\\.h$" "" name "${file}")
  string(MAKE_C_IDENTIFIER "${name}" name)
  string(TOUPPER "${name}" NAME)
  set(prefix vksquare_${name})
  string(REPEAT "..........." 8 eight_words)
  string(REGEX REPLACE "(${eight_words})" "\\1\n" lines "${words}")
  math(EXPR binding_count "${last_declared} + 1")
  write_misfit(misfit)
  write_unmet_need(unmet_need)
  write_bindings(rows whole_entries)
  write_encode_constant(encode_constant)
  string(CONFIGURE "${TEMPLATE}" text @ONLY)
  file(WRITE "${HEADER}" "${text}")
endfunction()

# ==================================================================================================
# The script
# ==================================================================================================

function(get_module result)
  if(NOT EXISTS "${SOURCE}")
    message(FATAL_ERROR "${SOURCE} does not exist")
  endif()
  _vksquare_find_sources(sources "${SOURCE}" "${OPTIONS}")
  if(DEFINED DEPFILE)
    write_depfile("${sources}")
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

get_filename_component(SOURCE "${SOURCE}" ABSOLUTE)
get_filename_component(HEADER "${HEADER}" ABSOLUTE)
_vksquare_make_includes_absolute(OPTIONS ${OPTIONS})
get_module(words)

name_opcodes()
split_instructions(module "${words}")
string(REPLACE "\n0x00050036," ";" functions "${module}") # at each OpFunction
list(POP_FRONT functions declarations)

read_entry_point("${declarations}")
read_decorations("${declarations}")
read_declarations("${declarations}")

gather_code(code "${functions}")
read_uses("${code}")

find_variables()
find_unannounced_needs("${words}" "${code}")
find_capabilities("${declarations}")
find_workgroup("${declarations}")
find_coverage()
find_binding_misfits()
find_other_misfits()

write_header("${words}")
