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
    src/app.cpp src/axis_order.cpp src/backend.cpp src/canvas.cpp src/cloud_renderer.cpp src/cloud_scene.cpp
    src/commands.cpp src/comparison.cpp src/compose.cpp src/content.cpp src/demo.cpp src/depth.cpp src/doctor.cpp
    src/failure.cpp src/gl_objects.cpp src/guide_lines.cpp src/inbox.cpp src/info.cpp src/kernel_frame.cpp
    src/labels.cpp src/library.cpp src/live_content.cpp src/live_sources.cpp src/loader.cpp src/names.cpp
    src/navigation.cpp src/opener.cpp src/options.cpp src/prepare.cpp src/probe.cpp src/projector.cpp src/renderer.cpp
    src/run_batch.cpp src/run_listener.cpp src/run_window.cpp src/scene.cpp src/session.cpp src/source.cpp src/stage.cpp
    src/startup.cpp src/steadier.cpp src/still.cpp src/trial.cpp src/viewer.cpp src/window.cpp src/window_loop.cpp
    ui/anatomy.cpp ui/cloud_section.cpp ui/histogram.cpp ui/overlays.cpp ui/panel.cpp ui/plate.cpp ui/readouts.cpp
    ui/source_list.cpp ui/texel_values.cpp ui/theme.cpp ui/ui.cpp ui/volume_section.cpp ui/widgets.cpp)
if(WIN32)
    target_sources(cuscope_viewer PRIVATE src/doctor_windows.cpp)
elseif(APPLE)
    target_sources(cuscope_viewer PRIVATE src/doctor_macos.cpp)
else()
    target_sources(cuscope_viewer PRIVATE src/doctor_linux.cpp)
endif()
if(CUSCOPE_HAS_CUDA)
    target_sources(cuscope_viewer PRIVATE src/ripples.cu)
endif()
target_link_libraries(cuscope_viewer
    PUBLIC cuscope::client cuscope::interop cuscope::io cuscope::kernels
    PRIVATE cuscope_glad fmt::fmt glfw Threads::Threads
            "$<BUILD_INTERFACE:CLI11::CLI11;cuscope_imgui;glm::glm;nlohmann_json::nlohmann_json>")
target_compile_definitions(cuscope_viewer PRIVATE CUSCOPE_VERSION="${PROJECT_VERSION}")
cuscope_build_quickly(cuscope_viewer)

cuscope_embed(cuscope_viewer font ${CUSCOPE_FONT})
cuscope_embed(cuscope_viewer eyeDomeFrag ${PROJECT_SOURCE_DIR}/shaders/eye_dome.frag)
foreach(shader IN ITEMS canvas points surface)
    cuscope_embed(cuscope_viewer ${shader}Vert ${PROJECT_SOURCE_DIR}/shaders/${shader}.vert)
    cuscope_embed(cuscope_viewer ${shader}Frag ${PROJECT_SOURCE_DIR}/shaders/${shader}.frag)
endforeach()

add_subdirectory(main)

# Where the programs of an enclosing project find the viewer.
if(NOT PROJECT_IS_TOP_LEVEL)
    target_compile_definitions(cuscope_client INTERFACE "$<BUILD_INTERFACE:CUSCOPE_VIEWER_PROGRAM=\"$<TARGET_FILE:cuscope>\">")
endif()
