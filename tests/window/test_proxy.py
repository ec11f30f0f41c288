from playwright.sync_api import expect


def test_a_manual_proxy_is_checked_saved_and_switched_off(window, live):
    window.open_tab("App")
    window.field("Proxy").select_option(label="Manual proxy")
    address = window.field("Proxy address")
    address.fill("http://me:secret@127.0.0.1:9")
    address.press("Enter")
    expect(window.alert).to_contain_text("cannot hold a user name or password")
    assert live.request("state")["proxy"] == {"mode": "none", "url": ""}
    address.fill("socks://127.0.0.1:9/")
    window.button("Save proxy").click()
    expect(address).to_have_value("socks5://127.0.0.1:9")
    window.expect_accessible()
    with window.page.expect_response("**/api/proxy"):
        window.field("Proxy").select_option(label="No proxy")
    assert live.request("state")["proxy"] == {"mode": "none", "url": "socks5://127.0.0.1:9"}
