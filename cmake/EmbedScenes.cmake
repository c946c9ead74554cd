# Writes the files under scenes/ as C++ string literals, in the order that `carom scenes` lists them.
set(built_in_scenes colliding-blocks spring-force single-spring molecule general-gravity newtons-cradle pi billiards
                    bouncing-ball roller-coaster loop-the-loop ski-jump ball-in-a-bowl pendulum double-pendulum
                    cradle-on-strings rigid-body-collisions dominoes falling-ladder stack-of-crates ballistic-pendulum
                    rocking-half-disc polygon-hopper galton-board gas brownian-motion cooling-gas hard-spheres hopper
                    rotating-drum drum-mixer conveyor
                    sand-pile brazil-nut rods-and-spheres arching-powder wet-drum crushed-block
                    triaxial-test powder-calibration wing-nut
                    two-carts sticky-carts explosion two-pucks crash-test ramp loop
                    lesson-sticky-carts lesson-recoil lesson-bumper lesson-ramp lesson-bullet)

set(entries "")
foreach(name ${built_in_scenes})
  set(path ${PROJECT_SOURCE_DIR}/scenes/${name}.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
  file(READ ${path} text)
  string(APPEND entries "{\"${name}\", R\"scene(${text})scene\"},\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/built_in_scenes.inc CONTENT "@entries@" @ONLY)
