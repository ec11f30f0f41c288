"""What an open window believes, from its stream of events alone."""

from fake_live.host.wire import Exchange


class Window:
    def __init__(self, live):
        self._stream = Exchange(f"{live.url}api/events", live.token)
        self.state, self.items = {}, {}
        live.until(lambda: self.pump() or self.state)

    def close(self):
        self._stream.close()

    def pump(self):
        assert not self._stream.pump(), "The server dropped a window that was keeping up."
        for event in self._stream.take_events():
            match event.pop("type"):
                case "state":
                    self.state, self.items = event, {item["id"]: item for item in event.pop("items")}
                case "patch":
                    self.state |= event
                case "item" if event["new"] or event["item"]["id"] in self.items:
                    self.items[event["item"]["id"]] = event["item"]
                case "blocks" if item := self.items.get(event["id"]):
                    item["html"] = item["html"][: event["from"]] + event["html"]
                case "drop":
                    self.items = {key: item for key, item in self.items.items() if key not in event["ids"]}

    def differences(self, truth):
        found = [
            f"{key}: {self.state[key]} for {truth[key]}"
            for key in ("conversation", "queue", "waiting", "working", "live")
            if self.state[key] != truth[key]
        ]
        latest = truth["items"][len(truth["items"]) - len(self.items) :]
        pairs = zip(self.items.values(), latest, strict=False)
        if wrong := next((pair for pair in pairs if pair[0] != pair[1]), None):
            keys = [key for key in wrong[0] | wrong[1] if wrong[0].get(key) != wrong[1].get(key)]
            found.append(f"{wrong[0]['kind']}: {[(key, wrong[0].get(key), wrong[1].get(key)) for key in keys]}")
        if len(self.items) > len(truth["items"]) or (truth["items"] and not self.items):
            found.append(f"{len(self.items)} items for {len(truth['items'])}")
        return found
