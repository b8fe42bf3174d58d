# The command cuscope, for a gdb or cuda-gdb that was built without Python. It needs the viewer on PATH.

# The values pass through a file, since dump cannot write to a pipe.
define cuscope-send
  with max-value-size unlimited -- dump binary value ~/.cuscope-dump $arg0
  eval "shell cuscope --send - --name debugger --step %d --raw %dx%d:$arg3 < ~/.cuscope-dump; rm -f ~/.cuscope-dump", ++$cuscope_step, $arg1, $arg2
end
document cuscope-send
A part of cuscope and cuscope-device.
end
set $cuscope_step = 0

define cuscope
  if $argc == 4
    cuscope-send *($arg0)@(($arg1)*($arg2)) $arg1 $arg2 $arg3
  else
    help cuscope
  end
end
document cuscope
Show host memory in the viewer, or inside a kernel its global or shared memory.
Usage: cuscope POINTER WIDTH HEIGHT TYPE, as in: cuscope image width 480 f32
end

define cuscope-device
  if $argc == 4
    set $cuscope_start = (@global unsigned char*)($arg0)
    cuscope-send *$cuscope_start@(($arg1)*($arg2)*sizeof(*($arg0))) $arg1 $arg2 $arg3
  else
    help cuscope-device
  end
end
document cuscope-device
Show device memory in the viewer, while cuda-gdb is stopped in host code.
Usage: cuscope-device POINTER WIDTH HEIGHT TYPE
end
