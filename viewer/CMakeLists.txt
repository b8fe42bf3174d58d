include(${PROJECT_SOURCE_DIR}/cmake/Embed.cmake)
include(${PROJECT_SOURCE_DIR}/cmake/ImGui.cmake)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
find_package(nlohmann_json REQUIRED)
find_file(CUSCOPE_FONT NAMES Roboto-Regular.ttf DejaVuSans.ttf segoeui.ttf Arial.ttf REQUIRED NO_CMAKE_FIND_ROOT_PATH
    PATHS /usr/share/fonts $ENV{WINDIR}/Fonts /System/Library/Fonts/Supplemental
    PATH_SUFFIXES truetype/roboto/unhinted/RobotoTTF truetype/dejavu google-roboto TTF
    DOC "The TrueType font of the panel, which is compiled in")

add_subdirectory(io)

cuscope_library(viewer
    cli/app.cpp sources/axis_order.cpp sources/backend.cpp gl/canvas.cpp gl/cloud_renderer.cpp layers/cloud_scene.cpp
    session/commands.cpp sources/comparison.cpp layers/compose.cpp sources/content.cpp gl/demo.cpp sources/depth.cpp cli/doctor.cpp
    base/failure.cpp gl/gl_objects.cpp layers/guide_lines.cpp sources/inbox.cpp cli/info.cpp session/kernel_frame.cpp
    sources/labels.cpp sources/library.cpp sources/live_content.cpp session/live_sources.cpp sources/loader.cpp base/names.cpp
    session/navigation.cpp sources/opener.cpp cli/options.cpp sources/prepare.cpp sources/probe.cpp layers/projector.cpp gl/renderer.cpp
    cli/run_batch.cpp cli/run_listener.cpp cli/run_window.cpp layers/scene.cpp session/session.cpp sources/source.cpp session/stage.cpp
    session/startup.cpp layers/steadier.cpp session/still.cpp gl/trial.cpp window/viewer.cpp window/window.cpp window/window_loop.cpp
    ui/anatomy.cpp ui/cloud_section.cpp ui/histogram.cpp ui/overlays.cpp ui/panel.cpp ui/plate.cpp ui/readouts.cpp
    ui/source_list.cpp ui/texel_values.cpp ui/theme.cpp ui/ui.cpp ui/volume_section.cpp ui/widgets.cpp)
if(WIN32)
    target_sources(cuscope_viewer PRIVATE cli/doctor_windows.cpp)
elseif(APPLE)
    target_sources(cuscope_viewer PRIVATE cli/doctor_macos.cpp)
else()
    target_sources(cuscope_viewer PRIVATE cli/doctor_linux.cpp)
endif()
if(CUSCOPE_HAS_CUDA)
    target_sources(cuscope_viewer PRIVATE layers/ripples.cu)
endif()
target_link_libraries(cuscope_viewer
    PUBLIC cuscope::client cuscope::interop cuscope::io cuscope::kernels
    PRIVATE cuscope_glad fmt::fmt glfw Threads::Threads
            "$<BUILD_INTERFACE:CLI11::CLI11;cuscope_imgui;glm::glm;nlohmann_json::nlohmann_json>")
target_compile_definitions(cuscope_viewer PRIVATE CUSCOPE_VERSION="${PROJECT_VERSION}")
cuscope_optimize(cuscope_viewer -O1)

cuscope_embed(cuscope_viewer font ${CUSCOPE_FONT})
cuscope_embed(cuscope_viewer eyeDomeFrag ${PROJECT_SOURCE_DIR}/shaders/eye_dome.frag)
foreach(shader IN ITEMS canvas points surface)
    cuscope_embed(cuscope_viewer ${shader}Vert ${PROJECT_SOURCE_DIR}/shaders/${shader}.vert)
    cuscope_embed(cuscope_viewer ${shader}Frag ${PROJECT_SOURCE_DIR}/shaders/${shader}.frag)
endforeach()

if(WIN32)
    cuscope_program(cuscope cli/main_windows.cpp)
    target_link_options(cuscope PRIVATE $<$<BOOL:${MINGW}>:-municode>)
else()
    cuscope_program(cuscope cli/main.cpp)
endif()
target_link_libraries(cuscope PRIVATE cuscope::viewer glm::glm Threads::Threads)

# Where the programs of an enclosing project find the viewer.
if(NOT PROJECT_IS_TOP_LEVEL)
    target_compile_definitions(cuscope_client INTERFACE "$<BUILD_INTERFACE:CUSCOPE_VIEWER_PROGRAM=\"$<TARGET_FILE:cuscope>\">")
endif()
