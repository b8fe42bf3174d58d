"""One way to make arrays in each library."""

import contextlib

import numpy as np


class NumPy:
    name = "numpy"

    def array(self, values):
        return np.array(values)

    def cast(self, array, dtype):
        import ml_dtypes

        return array.astype(getattr(ml_dtypes, dtype, dtype))

    def own_stream(self):
        return contextlib.nullcontext()

    def stamp(self, array, value):
        """Overwrites the array where the library allows it."""
        array.fill(value)
        return array


class Torch(NumPy):
    name, device = "torch", "cpu"

    def __init__(self):
        import torch

        self.torch = torch
        if self.device == "cuda" and not torch.cuda.is_available():
            raise LookupError("PyTorch has no GPU")

    def array(self, values):
        return self.torch.tensor(np.array(values, order="C"), device=self.device)

    def cast(self, array, dtype):
        return array.to(getattr(self.torch, dtype))

    def stamp(self, array, value):
        return array.fill_(value)


class TorchGpu(Torch):
    name, device = "torch-gpu", "cuda"

    def own_stream(self):
        return self.torch.cuda.stream(self.torch.cuda.Stream())


class CuPy(NumPy):
    name = "cupy-gpu"

    def __init__(self):
        import cupy

        self.cupy = cupy
        if not cupy.is_available():
            raise LookupError("CuPy has no GPU")

    def array(self, values):
        return self.cupy.array(values)

    def own_stream(self):
        return self.cupy.cuda.Stream(non_blocking=True)


class Jax(NumPy):
    name, platform = "jax", "cpu"

    def __init__(self):
        import jax

        jax.config.update("jax_enable_x64", True)
        self.jax = jax
        try:
            self.device = jax.devices(self.platform)[0]
        except RuntimeError as error:
            raise LookupError("JAX has no GPU") from error
        self.refill = jax.jit(lambda array, value: array * 0 + value, donate_argnums=0)

    def array(self, values):
        return self.jax.device_put(np.array(values), self.device)

    def stamp(self, array, value):
        return self.refill(array, value)


class JaxGpu(Jax):
    name, platform = "jax-gpu", "gpu"


LIBRARIES = {library.name: library for library in (NumPy, Torch, TorchGpu, CuPy, Jax, JaxGpu)}
ON_GPU = [name for name in LIBRARIES if name.endswith("-gpu")]
