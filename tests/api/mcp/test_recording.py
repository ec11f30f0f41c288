"""A client may have the mix recorded, but only by asking for that, and with the user's approval."""


def test_analyze_never_records_for_a_client_and_record_always_asks(studio, admit):
    guest = admit(approval="everything")
    text, is_error = guest.start("analyze", {"what": "loudness", "at": ["Main"]}).outcome()
    assert is_error and "Use record" in text
    assert "would wait for the user" in guest.start("preview", {"steps": [{"do": "record"}]}).outcome()[0]
