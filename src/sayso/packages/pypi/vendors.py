"""Public indexes on which a vendor offers its own packages and builds. None is ever contacted."""

import re

_INDEXES = (
    "download.pytorch.org/",
    "data.pyg.org/",
    "data.dgl.ai/",
    "download.openmmlab.com/",
    "dl.fbaipublicfiles.com/",
    "flashinfer.ai/whl",
    "pypi.nvidia.com/",
    "pypi.ngc.nvidia.com/",
    "storage.googleapis.com/jax-releases/",
    "storage.googleapis.com/libtpu-releases/",
    "abetlen.github.io/llama-cpp-python/",
    "wheels.vllm.ai/",
    "www.piwheels.org/",
)
_PACKAGES = (
    r"(?:(?:py)?torch|triton|xformers|fbgemm|executorch|pyg|dgl|mmcv|detectron2|flashinfer|nvidia"
    r"|tensorrt|jax|libtpu|llama-cpp|vllm).*|.*-cu(?:da)?\d+"
)


def is_vendor_index(address: str) -> bool:
    place = address.strip("'\"").partition("://")[2].lower()
    return f"{place}/".startswith(_INDEXES)


def may_offer(name: str) -> bool:
    """Whether one of them may have a project, or a build of it, that the public index lacks."""
    return bool(re.fullmatch(_PACKAGES, name))
