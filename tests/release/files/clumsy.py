from arena import CALL, Bot


class Clumsy(Bot):
    def act(self, view):
        if view.street == "river" and view.hole[0][0] == "A":
            print("An ace on the river!")
            return "all of it"
        return CALL
