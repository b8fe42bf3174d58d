// Each array holds the numbers from 0 up, in the order of its memory.
#include <sys/mman.h>
#include <Eigen/Core>
#include <opencv2/core.hpp>
#include <opencv2/core/cuda.hpp>

#include <array>
#include <complex>
#include <numeric>
#include <span>
#include <vector>

struct Colour {
    unsigned char r, g, b, a;
};

struct Image {
    int width, height;
    float* texels;
};

void stop() {}
int nextCall() {
    static int calls = 0;
    return ++calls;
}

int main() {
    const int nx = 4;
    const std::size_t ny = 3;
    std::vector<float> vector(60);
    std::iota(vector.begin(), vector.end(), 0.f);
    std::array<unsigned char, 60> bytes{};
    std::iota(bytes.begin(), bytes.end(), 0);

    float* pointer = vector.data();
    const std::vector<float>& reference = vector;
    const std::span<float> span(pointer + 2, 5);
    short rows[2][3] = {{0, 1, 2}, {3, 4, 5}};
    std::complex<double> complex[2][3] = {{0, 1, 2}, {3, 4, {5, -1}}};
    auto* colours = reinterpret_cast<Colour*>(bytes.data());
    Image image{nx, ny, pointer};
    cv::Mat crop = cv::Mat(5, 12, CV_32F, pointer)(cv::Rect(1, 1, 4, 3));
    cv::Mat_<cv::Vec3b> bgr(4, 5, reinterpret_cast<cv::Vec3b*>(bytes.data()));
    cv::cuda::GpuMat pitched(3, 4, CV_32F, pointer, 10 * sizeof(float));
    Eigen::MatrixXf byColumns = Eigen::Map<Eigen::MatrixXf>(pointer, 3, 4);
    Eigen::Matrix<float, 3, 4, Eigen::RowMajor> byRows(pointer);
    void* reserved = mmap(nullptr, 4096, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int step = 0; step < 3; ++step) {
        stop();
        vector[0] += 60;
    }
    return nextCall() == 1 && nx == 4 ? 0 : 1;
}
