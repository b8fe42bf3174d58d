extern "C" __declspec(dllimport) bool showFromDll();

int main() { return showFromDll() ? 0 : 1; }
