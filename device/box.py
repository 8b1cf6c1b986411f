"""The box as a whole: what the page, the button and the commands all act on."""

import io
import logging
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import replace

from ..pipeline.core.errors import TallyError
from ..pipeline.core.messages import Message
from . import service, watchdog
from .calibration import Calibration, FixedScale, Kept
from .camera.client import CameraClient
from .camera.messages import LensCalibration, Still, optics
from .controls import Controls, has_pins
from .gps import Gps
from .settings import Settings
from .store import Store, Upload
from .store.presets import Preset
from .store.tally.surveying import SurveyJob

TICK_S = 10.0
MEASURING_S = 60.0

logger = logging.getLogger(__name__)


class Box:
    def __init__(self, store: Store, camera: str | None = None) -> None:
        """`camera` goes before that of the settings, for this run."""
        self.store, self.clock = store, store.clock
        self.settings, self.settings_problem = Settings(), None
        try:
            self.settings = Settings.load(store.data_dir)
        except TallyError as error:  # A box that will not start cannot show what is wrong with it.
            logger.warning("%s", error)
            self.settings_problem = error
        self.camera = CameraClient(self.settings.changed({"camera": camera}).camera if camera else self.settings.camera)
        self.lens = Kept(store.data_dir / "lens.json", LensCalibration, Message("calibration"))
        self.fixed_scale = Kept(store.data_dir / "fixed-scale.json", FixedScale, Message("kept scale"))
        self.calibration = Calibration(self.camera)
        self.gps: Gps | None = None
        self.controls: Controls | None = None
        self.pins_problem: TallyError | None = None
        self.clock.on_learnt = store.mend_times
        self._last_shot: tuple[str, str, str] | None = None
        self._changing = threading.Lock()
        self._stopping = threading.Event()
        self._serving = ExitStack()

    def start(self, url: str, is_healthy: Callable[[], bool] = lambda: True) -> None:
        """Call once the server listens at `url`."""
        self._serving.enter_context(service.announced(self.store.data_dir, url))
        self.connect()
        threading.Thread(target=self._keep_watch, args=(url, is_healthy), name="box", daemon=True).start()
        watchdog.notify("READY=1")

    def stop(self) -> None:
        self._stopping.set()
        self.camera.close()
        self._disconnect()
        self._serving.close()

    def connect(self) -> None:
        """Take up the GPS receiver and the pins."""
        chosen = self.settings
        if chosen.gpsd_port:
            self.gps = Gps(chosen.gpsd_port, lambda true_time: self.clock.learn(true_time, "gps"))
            self.gps.start()
        if has_pins() and (chosen.button_pin or chosen.led_pin):
            try:
                self.controls = Controls(chosen.button_pin, chosen.led_pin, self.capture, self._went_well)
            except TallyError as error:
                logger.warning("%s", error)
                self.pins_problem = error

    def place(self) -> tuple[float, float] | None:
        return gps.place() if (gps := self.gps) else None

    def capture(self, tally_id: str | None = None, role: object = None, preset: Preset | None = None) -> str:
        """Take a photo and queue it, as one more of a tally or as a new one, by default with the active preset."""
        self.store.require_room()
        if tally_id:
            self.store.read(tally_id)
        preset = preset or self.store.presets.active()
        still = self.camera.still(self.settings.rotation, self.lens.read())
        upload = self._upload(still)
        if tally_id:
            photo_id = self.store.add_photo(tally_id, upload, role)
        else:
            photo_id = tally_id = self.store.add_tally(upload, preset)
        self._last_shot = (tally_id, photo_id, still.optics)
        return tally_id

    def keep_scale(self) -> None:
        """Use the scale of the camera's last photo, from its marker or as set on the page, for all that follow."""
        tally_id, photo_id, optics = self._last_shot or (None, None, "")
        photos = self.store.wait(tally_id, MEASURING_S).photos if tally_id else ()
        if not tally_id or not (photo := next((photo for photo in photos if photo.id == photo_id), None)):
            raise TallyError("no_photo", "Take a photo with the box's camera first.")
        tally = self.store.get(tally_id)
        own = replace(photo, values=photo.values | {"scale": photo.sources | {"saved": None}})
        job = SurveyJob(tally.kind, [own], tally.preset.marker_side_mm)
        if not (scale := job.opened(self.store.delegate(job)).cameras[0].scale):
            raise TallyError(
                "no_scale",
                "The last photo has no scale of its own. Lay the marker sheet in view and take another, or set a ruler "
                "in its tally.",
            )
        self.fixed_scale.keep(FixedScale(optics, scale.to_json(), self.clock.now().isoformat(timespec="seconds")))

    def uses_kept_scale(self) -> bool:
        """Only while the camera, its turn and its calibration are as they were."""
        if not (fixed := self.fixed_scale.read()) or not self.camera.expected:
            return False
        return fixed.optics == optics(self.camera.describe(), self.settings.rotation, self.lens.read())

    def finish_calibration(self) -> None:
        self.lens.keep(self.calibration.solve(self.settings.rotation))
        self.calibration.clear()

    def change_settings(self, typed: Mapping[str, str]) -> None:
        with self._changing:
            before, after = self.settings, self.settings.changed(typed)
            if after.camera != before.camera:
                self.camera.switch_to(after.camera)
            after.save(self.store.data_dir)
            self.settings, self.settings_problem = after, None
            if self.pins_problem or replace(after, camera=before.camera, rotation=before.rotation) != before:
                self._disconnect()
                self.connect()

    def _disconnect(self) -> None:
        if self.gps:
            self.gps.stop()
        if self.controls:
            self.controls.close()
        self.gps = self.controls = self.pins_problem = None

    def _upload(self, still: Still) -> Upload:
        fixed = self.fixed_scale.read()
        scale = {"saved": fixed.scale} if fixed and fixed.optics == still.optics else None
        return Upload(io.BytesIO(still.jpeg), "camera.jpg", still.focal_px, scale, self.place())

    def _went_well(self, tally_id: str) -> bool | None:
        """With no screen to show it, a photo with nothing in it must not pass for a good one."""
        tally = self.store.read(tally_id)
        return None if tally.state == "queued" else bool(tally.statement and tally.statement.count)

    def _keep_watch(self, url: str, is_healthy: Callable[[], bool]) -> None:
        period_s = watchdog.period_s()
        while not self._stopping.wait(period_s or TICK_S):
            if period_s and is_healthy() and service.Service(url).answers():
                watchdog.notify("WATCHDOG=1")
            try:
                self.clock.learn_from_system()
            except Exception:
                logger.exception("The times of earlier tallies could not be mended")
