"""Writes HDF5 files into the current folder, and prints what h5py and h5debug say of each dataset."""

import itertools
import json
import os
import re
import shutil
import subprocess
import sys

import h5py
import numpy as np

# The size of an element in memory is the reading library's, so each layout is held against its own era's tool.
OLD_H5DEBUG = shutil.which("h5debug", path="/usr/bin")
OWN_H5DEBUG = shutil.which("h5debug", path=os.path.dirname(sys.executable))
noise = np.random.default_rng(7)


def growing(group, name, shape, chunks, maxshape=None, **options):
    data = noise.integers(0, 9, shape, np.int32)
    maxshape = maxshape or (None, *shape[1:])
    return group.create_dataset(name, data=data, chunks=chunks, maxshape=maxshape, **options)


def sparse(group, name, **options):
    dataset = group.create_dataset(name, (10**6,), "i4", chunks=(1,), maxshape=(None,), **options)
    for index in (2, 100, 244, 131059, 131060, 133000, 140000, 10**6 - 1):
        dataset[index] = index


def assorted(file):
    growing(file, "plain", (600,), (1,))
    growing(file, "deep/er/gzip", (3000, 4), (10, 3), compression="gzip")
    growing(file, "second", (6, 8), (2, 2), (6, None))
    growing(file, "middle", (3, 5, 4), (2, 2, 3), (9, None, 20), compression="gzip")
    growing(file, "masked", (8,), (4,), compression="gzip").id.write_direct_chunk((4,), b"sixteen raw byte", 1)
    sparse(file, "sparse")
    sparse(file, "sparse gzip é", compression="gzip")


def crowded(file, members):
    for number in range(members):
        file[f"a rather long name for a link, number {number}"] = h5py.SoftLink("/plain")
    growing(file, "plain", (5,), (1,))
    file["loop"] = file


def write_large():
    with h5py.File("latest.h5", "w", libver="latest") as file:
        assorted(file)
    with h5py.File("v110.h5", "w", libver=("v110", "v110"), userblock_size=1024, track_order=True) as file:
        assorted(file)
    with h5py.File("dense.h5", "w", libver="latest") as file:
        crowded(file, 20000)


def write_small():
    with h5py.File("reopened.h5", "w") as file:
        crowded(file.create_group("old"), 300)
        del file["old/plain"]
    with h5py.File("reopened.h5", "a", libver="latest") as file:
        growing(file["old"], "added", (40,), (2,))
    with h5py.File("small.h5", "w", libver="latest") as file:
        for number in range(9):
            growing(file, str(number), (260 if number == 0 else 1,), (1,))


def chunks_of(dataset):
    """Find each chunk by its coordinates, which h5py reads rightly but does not always report so."""
    infos = [dataset.id.get_chunk_info(i) for i in range(dataset.id.get_num_chunks())]
    # Older versions leave out the user block.
    base = dataset.file.userblock_size if h5py.version.hdf5_version_tuple < (1, 14) else 0
    origins = [info.chunk_offset for info in infos]
    if dataset.ndim > 1:
        origins = itertools.product(*(range(0, n, step) for n, step in zip(dataset.shape, dataset.chunks)))
    contents = {origin: dataset.id.read_direct_chunk(origin) for origin in origins}
    return {
        "Contents": [{"Offset": at, "Mask": mask, "Bytes": data.hex()} for at, (mask, data) in contents.items()],
        "Addresses": [base + info.byte_offset for info in infos],
    }


def header_of(tool, name, address):
    def h5debug(*addresses):
        return subprocess.run([tool, name, *map(str, addresses)], capture_output=True, text=True, check=True).stdout

    index = re.search(r"Index address:\s+(\d+)", h5debug(address))[1]
    return re.findall(r":\s+(\S.*)$", h5debug(index, address).partition("Extensible Array Header")[2], re.MULTILINE)


def describe(name):
    found = []

    def visit(path, item):
        if isinstance(item, h5py.Dataset):
            found.append({"Path": "/" + path, "Header": h5py.h5o.get_info(item.id).addr, **chunks_of(item)})

    with h5py.File(name, "r") as file:
        file.visititems(visit)
        members = len(file.get("old", file))
    tool = OLD_H5DEBUG if name == "v110.h5" else OWN_H5DEBUG
    for dataset in found:
        dataset["Header"] = header_of(tool, name, dataset["Header"]) if tool else None
    return {"Name": name, "Datasets": found, "Members": members}


write_small()
if "small" not in sys.argv:
    write_large()
json.dump([describe(name) for name in sorted(os.listdir())], sys.stdout)
