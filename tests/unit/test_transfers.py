"""The folder in which the page's export waits for its download."""

import pytest

from dshkeep.dsh.home import find_home
from dshkeep.engine import transfers
from dshkeep.engine.disk import Disk
from dshkeep.errors import Problem


def test_an_export_that_a_purge_or_a_cancel_overtakes_leaves_no_file(tmp_path):
    home, disk = find_home(str(tmp_path)), Disk()
    (home.state / "transfers/7-a").mkdir(parents=True)
    with pytest.raises(Problem) as raised, transfers.filling(home, disk, "7-a") as target:
        transfers.discard(home, disk)
        disk.write(target, b"a conversation")
    assert raised.value.code == "transfer-gone"
    assert list(home.state.glob("transfers/*")) == []


@pytest.mark.parametrize("id", ["", "..", "7-b"])
def test_only_a_folder_that_the_host_made_is_written_to(tmp_path, id):
    home = find_home(str(tmp_path))
    (home.state / "transfers/7-a").mkdir(parents=True)
    with pytest.raises(Problem), transfers.filling(home, Disk(), id):
        pass
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
