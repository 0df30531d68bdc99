void on_tick();
inline void tick() { on_tick(); }
