from dshkeep.cli.main import run

run()
