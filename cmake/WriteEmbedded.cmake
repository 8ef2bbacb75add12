# Run by ww_embed at build time: writes FILES, below BASE, to OUTPUT as the C table SYMBOL.
set(arrays "")
set(rows "")
set(index 0)
foreach(name IN LISTS FILES)
    file(READ ${BASE}/${name} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(APPEND arrays "static const unsigned char file${index}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${name}\", (const char *)file${index}, sizeof file${index} - 1},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT}
    "#include \"core/base/embed.h\"\n${arrays}const ww_embedded ${SYMBOL}[] = {\n${rows}    {0},\n};\n")
