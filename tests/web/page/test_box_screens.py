from playwright.sync_api import expect

from tallycam.device import doctor


def test_status_calibration_scale_and_settings(phone, service, monkeypatch):
    monkeypatch.setitem(
        doctor.CHECKS, "self_test", ("Self-test", lambda _: doctor.Verdict("failed", "<b>", "Mend it."))
    )
    phone.open("/box")
    phone.sees("Look at:")
    expect(phone.page.locator("[data-check=self_test]")).to_have_text("✕Self-test<b>Mend it.")
    expect(phone.page.locator("[data-check=camera]")).to_contain_text("not calibrated")
    assert phone.faults() == []

    phone.press("Camera")
    expect(phone.page.locator(".finder img")).to_be_visible()
    assert phone.download("Board to print")[1].startswith(b"%PDF")
    phone.press("Calibrate")
    expect(phone.page.locator(".corner")).to_have_count(4)
    phone.press("Take a photo")
    phone.sees("Open its tally")
    phone.press("Keep its scale")
    phone.sees("mm a pixel")
    assert phone.faults() == []
    phone.press("Forget the scale")
    phone.enter("Forget")
    phone.sees("Keep its scale")
    assert service.box.fixed_scale.read() is None

    phone.press("Settings")
    phone.page.select_option("[name=rotation]", "Upside down")
    phone.press("Save")
    phone.sees("Saved.")
    assert service.box.settings.rotation == 180
    assert phone.faults() == []
