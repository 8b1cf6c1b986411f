import re

from click.testing import CliRunner

from tallycam.cli import main


def test_the_demo_recovers_its_own_truth(tmp_path):
    run = CliRunner().invoke(main, ["demo", "--count", "60", "--out", str(tmp_path / "new")])
    assert run.exit_code == 0, run.output
    assert re.search(r"Logs +60 +60 ", run.output)
    assert abs(float(re.search(r"Volume over bark.* (\S+)%", run.output)[1])) < 4
    assert sorted(path.name for path in (tmp_path / "new").iterdir()) == ["demo-marked.jpg", "demo.jpg"]
