#define BOOST_TEST_MODULE ulpgate
#include <boost/test/unit_test.hpp>
