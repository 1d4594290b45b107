"""Starting a private Ray that speaks to no other host, or joining the user's."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest import mock

from hypotaxis.errors import HypotaxisError


def _check_patches() -> None:
    """Each patched name must exist, and still be the one that Ray's code goes through."""
    import ray

    try:
        from ray._private import node, ray_constants, services

        applies = (
            hasattr(ray_constants, "ENABLE_RAY_CLUSTER")
            and ray_constants.ENABLE_RAY_CLUSTERS_ENV_VAR == "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"
            and "ENABLE_RAY_CLUSTER" in services.get_node_ip_address.__code__.co_names
            and hasattr(node.Node, "start_api_server")
            and "start_api_server" in node.Node.start_head_processes.__code__.co_names
        )
    except (ImportError, AttributeError):
        applies = False
    if not applies:
        raise HypotaxisError(
            f"Ray {ray.__version__} cannot be kept to this machine, so it was not started. "
            'In your clone of Hypotaxis, install a tested version with: pip install ".[ray]"'
        )


@contextmanager
def loopback_only() -> Iterator[None]:
    """Ray nodes that are started within this block bind to loopback, and report to nobody."""
    _check_patches()
    # Without the second setting, Ray turns 127.0.0.1 into the machine's outward address.
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    with (
        mock.patch.dict(os.environ, settings),
        mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        # Even with the dashboard and usage statistics off, this process would ask the cloud providers'
        # metadata addresses which of them hosts the machine. Ray has no option against that.
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        yield


@contextmanager
def connected(address: str | None, cores: int | None) -> Iterator[Any]:
    # Ray's core writes notes on its own workings to standard error.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    import ray

    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address is None:
            with loopback_only():
                ray.init(
                    "local",
                    num_cpus=cores,
                    num_gpus=0,
                    include_dashboard=False,
                    object_store_memory=200_000_000,
                    **quiet,
                )
        elif address.rpartition(":")[0] in ("127.0.0.1", "localhost"):
            with loopback_only():
                ray.init(address, **quiet)
        else:
            ray.init(address, **quiet)
    except HypotaxisError:
        raise
    except Exception as error:  # Ray raises a bare one when its start times out.
        remedy = "Check --address." if address else "Try again when the machine is less busy."
        raise HypotaxisError(f"cannot reach Ray at {address or 'this machine'}: {error} {remedy}") from None
    try:
        yield ray
    finally:
        ray.shutdown()
