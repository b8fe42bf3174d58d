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
    base/failure.cpp base/names.cpp base/values.cpp
    sources/alignment.cpp sources/attacher.cpp sources/backend.cpp sources/background.cpp sources/cloud.cpp
    sources/comparison.cpp sources/frame.cpp sources/gathering.cpp sources/history.cpp sources/inbox.cpp
    sources/info.cpp sources/labels.cpp
    sources/library.cpp sources/library_history.cpp sources/library_loading.cpp sources/library_ranks.cpp
    sources/library_watch.cpp sources/loader.cpp sources/measurements.cpp sources/opener.cpp sources/prepare.cpp
    sources/probe.cpp sources/reception.cpp sources/recording.cpp sources/regrid.cpp sources/sparing.cpp
    sources/track.cpp
    layers/curve_layer.cpp layers/demo/demo_layer.cpp layers/first_view.cpp layers/image_layer.cpp layers/kinds.cpp
    layers/label_legend.cpp layers/layer.cpp layers/number_layer.cpp layers/overlay.cpp layers/planes_layer.cpp
    layers/plot_layer.cpp layers/points/cloud_painter.cpp layers/points/cloud_view.cpp layers/points/guide_lines.cpp
    layers/points/scene_layer.cpp layers/range_smoother.cpp layers/rays/media.cpp layers/rays/ray_caster.cpp
    layers/rays/ray_picture.cpp layers/rays/rays_layer.cpp layers/reading.cpp layers/readout.cpp layers/slice.cpp
    layers/slice_layer.cpp layers/slice_measurer.cpp layers/slice_overlay.cpp layers/top/boxes_layer.cpp
    layers/top/heat_layer.cpp layers/top/instance_layer.cpp layers/top/keypoints_layer.cpp layers/top/lines_layer.cpp
    layers/top/masks_layer.cpp layers/top/top_layer.cpp layers/top/top_layers.cpp layers/top/vectors_layer.cpp
    session/actions.cpp session/comparison_actions.cpp session/display_actions.cpp
    session/embedded_session.cpp session/history_actions.cpp
    session/keys.cpp session/layer_actions.cpp session/layout.cpp session/offscreen.cpp session/pane.cpp
    session/request.cpp session/session.cpp session/session_content.cpp session/session_layout.cpp
    session/session_live.cpp session/session_ranks.cpp session/session_trap.cpp session/source_actions.cpp
    session/source_tree.cpp session/startup.cpp session/view_actions.cpp
    ui/axes_section.cpp ui/bitmap.cpp ui/comparison_section.cpp
    ui/display_section.cpp ui/event_loop.cpp ui/figure.cpp ui/histogram.cpp
    ui/history_section.cpp ui/imgui_host.cpp ui/marks.cpp ui/measure_section.cpp ui/overlays.cpp ui/panel.cpp
    ui/picture.cpp ui/plate.cpp ui/rank_section.cpp ui/rasterizer.cpp ui/source_list.cpp ui/theme.cpp ui/widgets.cpp
    gl/canvas.cpp gl/geometry_renderer.cpp gl/gl_objects.cpp gl/renderer.cpp gl/trial.cpp
    window/viewer.cpp window/window.cpp window/window_screen.cpp web/page.cpp
    cli/app.cpp cli/doctor.cpp cli/examiner.cpp cli/kit.cpp cli/options.cpp cli/run_batch.cpp cli/run_listener.cpp
    cli/run_sender.cpp cli/run_window.cpp)
if(WIN32)
    target_sources(cuscope_viewer PRIVATE cli/doctor_windows.cpp)
elseif(APPLE)
    target_sources(cuscope_viewer PRIVATE cli/doctor_macos.cpp)
else()
    target_sources(cuscope_viewer PRIVATE cli/doctor_linux.cpp)
endif()
if(CMAKE_SYSTEM_NAME MATCHES "^(Linux|Windows)$")
    find_package(JPEG REQUIRED)
    find_path(CUSCOPE_BOOST_INCLUDE_DIR boost/beast/websocket.hpp REQUIRED)
    target_sources(cuscope_viewer PRIVATE
        web/access.cpp web/bitmap.cpp web/browser.cpp web/browser_screen.cpp web/compositor.cpp web/encoding.cpp
        web/frame.cpp web/link.cpp web/message.cpp web/panel.cpp web/server.cpp cli/run_server.cpp)
    target_include_directories(cuscope_viewer SYSTEM PRIVATE ${CUSCOPE_BOOST_INCLUDE_DIR})
    target_link_libraries(cuscope_viewer PRIVATE JPEG::JPEG $<$<BOOL:${WIN32}>:mswsock> $<$<BOOL:${WIN32}>:ws2_32>)
    target_compile_definitions(cuscope_viewer PRIVATE BOOST_ALL_NO_LIB)
else()
    target_sources(cuscope_viewer PRIVATE cli/run_server_absent.cpp)
endif()
target_sources(cuscope_viewer PRIVATE cli/run_notebook$<$<NOT:$<PLATFORM_ID:Linux>>:_absent>.cpp)
if(CUSCOPE_HAS_CUDA)
    target_sources(cuscope_viewer PRIVATE layers/demo/ripples.cu)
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
cuscope_embed(cuscope_viewer pageHtml ${CMAKE_CURRENT_SOURCE_DIR}/web/page/page.html)
foreach(script IN ITEMS display input viewer page widget)
    cuscope_embed(cuscope_viewer ${script}Js ${CMAKE_CURRENT_SOURCE_DIR}/web/page/${script}.js)
endforeach()

if(WIN32)
    cuscope_program(cuscope cli/main_windows.cpp)
    target_link_options(cuscope PRIVATE $<$<BOOL:${MINGW}>:-municode>)
else()
    cuscope_program(cuscope cli/main.cpp)
endif()
target_link_libraries(cuscope PRIVATE cuscope::viewer glm::glm Threads::Threads)

# GLFW and EGL are loaded when they are needed, so the program starts on a server that has neither.
get_target_property(glfwType glfw TYPE)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
    target_link_options(cuscope PRIVATE LINKER:--as-needed)
    if(glfwType STREQUAL "SHARED_LIBRARY" AND glfw3_VERSION VERSION_LESS 3.4)
        target_compile_definitions(cuscope_viewer PRIVATE CUSCOPE_GLFW_LIBRARY="libglfw.so.3")
    endif()
endif()

# Where the programs of an enclosing project find the viewer.
if(NOT PROJECT_IS_TOP_LEVEL)
    target_compile_definitions(cuscope_client INTERFACE "$<BUILD_INTERFACE:CUSCOPE_VIEWER_PROGRAM=\"$<TARGET_FILE:cuscope>\">")
endif()
