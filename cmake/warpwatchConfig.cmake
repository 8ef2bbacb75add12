# Defines the target warpwatch::warpwatch and the function warpwatch_embed_text.
include(${CMAKE_CURRENT_LIST_DIR}/warpwatchTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/EmbedText.cmake)
