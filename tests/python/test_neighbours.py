"""Other packages bundle their own CUDA runtime, libpng, libjpeg and libstdc++."""

import importlib.util
import re
import subprocess
import sys

import cuscope
import pytest

USES = {
    "torch": "assert torch.ones(2, 2).mm(torch.ones(2, 2)).sum() == 8 and cuscope.info(torch.ones(2))['max'] == [1]",
    "cv2": "assert cv2.imdecode(numpy.frombuffer(png, 'u1'), cv2.IMREAD_GRAYSCALE).tolist() == [[0, 255]]",
    "PIL.Image": "assert numpy.array(PIL.Image.open(io.BytesIO(png)).convert('L')).tolist() == [[0, 255]]",
}


@pytest.mark.parametrize("order", ["import cuscope, {}", "import {}, cuscope"])
@pytest.mark.parametrize("neighbour", USES)
def test_both_work_in_either_order_of_import(neighbour, order, tmp_path):
    if importlib.util.find_spec(neighbour.partition(".")[0]) is None:
        pytest.skip(f"there is no {neighbour}")
    script = [
        order.format(neighbour),
        "import io, numpy, pytest",
        "cuscope.snapshot(numpy.array([[0, 255]], 'u1'), axes='hw').save('a.png')",
        "png = open('a.png', 'rb').read()",
        USES[neighbour],
        "pytest.raises(ValueError, cuscope.info, numpy.ones(2), axes='hw')",
    ]
    subprocess.run([sys.executable, "-c", "\n".join(script)], cwd=tmp_path, check=True)


def test_the_module_links_no_reader_of_files():
    linked = subprocess.run(["ldd", cuscope._native.__file__], capture_output=True, text=True, check=True).stdout
    assert "libc.so" in linked
    assert re.findall(r"tiff|gdcm|OpenEXR|webp|laszip|libgif|libcsv|libGL|libEGL", linked) == []
