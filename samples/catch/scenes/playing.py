"""The first frame of a game, with the first ball above the bat."""


def play(machine):
    machine.run(until="title")
    machine.press("START")
    machine.run(until="game_loop")
