"""A resized copy goes with its image and with no other, whichever DSH made it."""

import io
import os
import random
from hashlib import sha256

import pytest
from PIL import Image, ImageDraw

from dshkeep.dsh import attachments
from tests.support.made import frame, row

_NEWER_RECIPE = (
    '{"transformVersion":"request-image-v7","attachmentId":"%s","targetWidth":400,"targetHeight":250,'
    '"maxImageBytes":%d,"imageTargetBytes":%d,"resize":{"minShrinkFactor":1.1,"byteHeadroom":0.95},'
    '"encoding":{"webpQualities":[85,75,60],"webpEffort":0,"jpegQualities":[85,75,60],'
    '"order":["alpha:webp","opaque:jpeg"],"colourspace":"srgb"}}'
)


def screenshot(seed, mode="RGB"):
    image, chance = Image.new(mode, (800, 500), "white" if mode == "RGB" else 0), random.Random(seed)
    for line in range(40):
        text = "".join(chance.choices("abcdefgh ", k=chance.randrange(130)))
        ImageDraw.Draw(image).text((5, line * 12), text, fill="navy")
    return image


def encoded(image, format):
    image.save(file := io.BytesIO(), format, quality=60)
    return file.getvalue()


def put(folder, name, content):
    (path := folder / name[:2] / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    os.utime(path, (0, 0))
    return path


def store(made, image):
    content = encoded(image, "PNG")
    return "sha256:" + put(made.root / "attachments/v1/objects", sha256(content).hexdigest(), content).name


def copy(made, image, recipe, size=(400, 250)):
    content = encoded(image.resize(size, Image.Resampling.LANCZOS), "JPEG" if image.mode == "RGB" else "WEBP")
    return put(made.root / "cache/attachments/request-images", sha256(recipe.encode()).hexdigest(), content)


@pytest.mark.parametrize("limits", [(33554432, 2097152), (786432, 786432)])
def test_the_newer_recipes_name_decides_even_against_looks(made, limits):
    named, twin = store(made, screenshot(1)), store(made, screenshot(2))
    path = copy(made, screenshot(2), _NEWER_RECIPE % (named, *limits))
    assert attachments.resized_copies(made.home, [named]) == {named: {path}}
    assert attachments.resized_copies(made.home, [twin]) == {twin: set()}


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_copy_whose_name_we_cannot_work_out_is_known_by_its_looks(made, mode):
    images = [screenshot(seed, mode) for seed in range(3)]
    images.append(images[0].copy())
    images[-1].paste("grey", (700, 400, 720, 420))
    copies = {store(made, each): {copy(made, each, f"recipe {n}", (333, 208))} for n, each in enumerate(images)}
    copy(made, screenshot("not stored", mode), "another", (333, 208))
    assert attachments.resized_copies(made.home, copies) == copies
    for id in copies:
        assert attachments.resized_copies(made.home, [id]) == {id: copies[id]}


def test_gc_spares_and_a_purge_takes_the_copies_of_a_cited_image(made, cli):
    id = store(made, image := screenshot(1))
    log = made.session("alpha")
    block = {"type": "image", "attachment": {"attachmentId": id, "mediaType": "image/png"}}
    log.write_bytes(log.read_bytes() + frame(row("user/message", 4, role="user", content=[block])))
    made.registry(["alpha"])
    copies = {copy(made, image, _NEWER_RECIPE % (id, 786432, 786432), (320, 200))}  # Shrunk again to fit.
    copies.add(copy(made, image, _NEWER_RECIPE % (id, 33554432, 2097152)))
    copy(made, screenshot(2), "of an image that is gone")
    assert cli("gc", "--yes").returncode == 0
    assert set(attachments.all_resized(made.home)) == copies
    assert cli("rm", "alpha", "--yes").returncode == cli("trash", "purge", "--all", "--yes").returncode == 0
    assert not [path for path in made.root.rglob("*") if any(each.name in path.name for each in copies)]
